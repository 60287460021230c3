import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../api/prequel/_ui",
    emptyOutDir: true,
    // The server's content security policy allows files only, not data: addresses.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
  },
  server: {
    // The Host header is passed on, so that it agrees with Origin.
    proxy: { "/api": { target: "http://127.0.0.1:8000", changeOrigin: false } },
  },
});

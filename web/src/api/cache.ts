import { QueryClient } from "@tanstack/react-query";
import { isRefusal } from "./client";

export const cache: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server is often on this machine, and there when the network is not.
      networkMode: "always",
      refetchOnWindowFocus: false,
      staleTime: 30_000,
      retryDelay: 1000,
      retry: (_, error) => {
        const indexing = isRefusal(error, "index-not-ready");
        // The list of repositories carries the progress of the index.
        if (indexing) void cache.invalidateQueries({ queryKey: ["repositories"] });
        return indexing;
      },
    },
    mutations: { networkMode: "always" },
  },
});

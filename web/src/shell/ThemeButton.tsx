import { Moon, Sun, SunMoon } from "lucide-react";
import { useLayoutEffect, type ReactNode } from "react";
import { usePreference } from "../lib/usePreference";

const ICONS = { system: SunMoon, light: Sun, dark: Moon };
const NEXT = { system: "dark", dark: "light", light: "system" } as const;

export function ThemeButton(): ReactNode {
  const [theme, setTheme] = usePreference("theme", ["system", "light", "dark"]);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const Icon = ICONS[theme];
  const label = `Theme: ${theme}`;
  return (
    <button
      type="button"
      className="button quiet"
      title={label}
      aria-label={label}
      onClick={() => setTheme(NEXT[theme])}
    >
      <Icon />
    </button>
  );
}

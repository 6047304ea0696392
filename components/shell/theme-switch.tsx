"use client";

import { Monitor, Moon, Sun } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { Segmented } from "../ui/segmented.tsx";
import { type Theme, themeCookie } from "./theme.ts";

const ThemeContext = createContext<[Theme, (theme: Theme) => void]>(["system", () => {}]);
const yearSeconds = 365 * 24 * 3600;

export function ThemeProvider({ initial, children }: { initial: Theme; children: ReactNode }): ReactNode {
  return <ThemeContext value={useState(initial)}>{children}</ThemeContext>;
}

export function ThemeSwitch(): ReactNode {
  const [theme, setTheme] = use(ThemeContext);

  function choose(next: Theme): void {
    setTheme(next);
    document.documentElement.dataset.theme = next;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
    document.cookie = `${themeCookie}=${next}; path=/; max-age=${yearSeconds}; samesite=lax`;
  }

  return (
    <Segmented
      label="Theme"
      value={theme}
      onChange={choose}
      options={[
        { value: "system", label: "System theme", icon: Monitor },
        { value: "light", label: "Light theme", icon: Sun },
        { value: "dark", label: "Dark theme", icon: Moon },
      ]}
    />
  );
}

export type Theme = "system" | "light" | "dark";

/** A cookie, so that the server's first HTML already has the theme and nothing flashes. */
export const themeCookie = "signalbox-theme";

export function parseTheme(value: string | undefined): Theme {
  return value === "light" || value === "dark" ? value : "system";
}

import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Providers } from "../components/api/providers.tsx";
import { parseTheme, themeCookie } from "../components/shell/theme.ts";
import { ThemeProvider } from "../components/shell/theme-switch.tsx";
import "./globals.css";

export const metadata: Metadata = { title: { default: "Signalbox", template: "%s · Signalbox" } };

// Reading the cookie also renders every page per request, which the CSP nonce on Next's scripts depends on.
export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = parseTheme((await cookies()).get(themeCookie)?.value);
  return (
    <html lang="en-GB" data-theme={theme}>
      <body>
        <ThemeProvider initial={theme}>
          <Providers>{children}</Providers>
        </ThemeProvider>
      </body>
    </html>
  );
}

"use client";

import { Menu } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../ui/button.tsx";
import { Drawer } from "../ui/dialog.tsx";
import { Logo } from "./logo.tsx";
import { Navigation } from "./navigation.tsx";
import { ThemeSwitch } from "./theme-switch.tsx";

interface ShellProps {
  /** Mounted once, so it may own a keyboard shortcut: in the sidebar, or in the top bar on a phone. */
  search?: ReactNode;
  account?: ReactNode;
  children: ReactNode;
}

export function Shell({ search, account, children }: ShellProps): ReactNode {
  const [drawerOpen, setDrawerOpen] = useState(false);
  const menu = (
    <>
      <Navigation onNavigate={() => setDrawerOpen(false)} />
      <div className="space-y-2 border-t p-3">
        <div className="flex items-center justify-between pl-2 text-muted text-xs">
          Theme
          <ThemeSwitch />
        </div>
        {account}
      </div>
    </>
  );
  return (
    <div className="min-h-dvh lg:pl-56">
      <header className="sticky top-0 z-30 flex items-center gap-2 bg-surface max-lg:h-12 max-lg:border-b max-lg:px-2 lg:fixed lg:inset-y-0 lg:left-0 lg:w-56 lg:flex-col lg:items-stretch lg:gap-0 lg:border-r">
        <a href="#content" className="overlay fixed -top-20 left-2 px-3 py-2 font-medium text-accent focus:top-2">
          Skip to content
        </a>
        <IconButton label="Open menu" icon={Menu} className="lg:hidden" onClick={() => setDrawerOpen(true)} />
        <div className="flex shrink-0 items-center lg:h-14 lg:px-4">
          <Logo />
        </div>
        {search && <div className="min-w-0 max-lg:ml-auto lg:px-3 lg:pb-2">{search}</div>}
        <div className="flex min-h-0 flex-1 flex-col max-lg:hidden">{menu}</div>
      </header>
      <Drawer title="Menu" open={drawerOpen} onOpenChange={setDrawerOpen}>
        {menu}
      </Drawer>
      <main
        id="content"
        tabIndex={-1}
        className="mx-auto flex min-w-0 max-w-400 flex-col gap-5 p-4 pb-12 outline-none lg:px-8 lg:pt-6"
      >
        {children}
      </main>
    </div>
  );
}

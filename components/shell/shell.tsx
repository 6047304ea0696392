"use client";

import { Menu } from "lucide-react";
import { type ReactNode, useState } from "react";
import { AccountMenu } from "../accounts/account-menu.tsx";
import { TenantMenu } from "../accounts/tenant-menu.tsx";
import type { Me } from "../accounts/use-me.ts";
import { IconButton } from "../ui/button.tsx";
import { Drawer } from "../ui/dialog.tsx";
import { Navigation } from "./navigation.tsx";
import type { NavigationSection } from "./sections.ts";
import { ThemeSwitch } from "./theme-switch.tsx";
import { useLeavePrompt } from "./use-leave-prompt.ts";

interface ShellProps {
  me: Me;
  sections: NavigationSection[];
  /** Mounted once, so it may own a keyboard shortcut: in the sidebar, or in the top bar on a phone. */
  search?: ReactNode;
  children: ReactNode;
}

export function Shell({ me, sections, search, children }: ShellProps): ReactNode {
  useLeavePrompt();
  const [drawerOpen, setDrawerOpen] = useState(false);
  const menu = (
    <>
      <Navigation sections={sections} onNavigate={() => setDrawerOpen(false)} />
      <div className="border-t px-3 pt-2 pb-1">
        <div className="flex items-center justify-between pl-2 text-muted text-xs">
          Theme
          <ThemeSwitch />
        </div>
        <AccountMenu {...me} />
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
        <div className="flex min-w-0 items-center lg:h-14 lg:shrink-0 lg:px-3">
          <TenantMenu tenants={me.tenants} />
        </div>
        {search && <div className="shrink-0 max-lg:ml-auto lg:px-3 lg:pb-2">{search}</div>}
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

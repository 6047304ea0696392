"use client";

import { Building2, ServerCog, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { inTenant } from "../../common/dashboard-paths.ts";
import { paths } from "../shell/paths.ts";
import type { NavigationSection } from "../shell/sections.ts";
import { Shell } from "../shell/shell.tsx";
import { SignedIn } from "./signed-in.tsx";
import { type Me, useMe } from "./use-me.ts";

function sectionsFor({ operator, tenants }: Me): NavigationSection[] {
  const own = [{ label: "Your account", href: paths.account, icon: UserRound }];
  if (operator) own.push({ label: "All tenants", href: paths.operator, icon: ServerCog });
  const theirs = tenants.map(({ name }) => ({ label: name, href: inTenant(name), icon: Building2 }));
  return [{ pages: own }, { title: "Your tenants", pages: theirs }].filter(({ pages }) => pages.length > 0);
}

/** The frame of the pages that lie outside every tenant. */
export function PersonalPages({ children }: { children: ReactNode }): ReactNode {
  return (
    <SignedIn query={useMe()}>
      {(me) => (
        <Shell me={me} sections={sectionsFor(me)}>
          {children}
        </Shell>
      )}
    </SignedIn>
  );
}

"use client";

import { useQuery } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { Callout } from "../ui/callout.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { needsTenant } from "./tab-tenant.ts";

export function ReadOnlyForViewers({ children }: { children: ReactNode }): ReactNode {
  const enabled = needsTenant(usePathname());
  const identity = useQuery(useTRPC().accounts.whoami.queryOptions({}, { enabled })).data;
  const readOnly = enabled && identity?.role === "viewer";
  return (
    <ReadOnlyContext value={readOnly}>
      {readOnly && (
        <Callout>You are a viewer of {identity.tenant}, so this is read-only. An admin can change your role.</Callout>
      )}
      {children}
    </ReadOnlyContext>
  );
}

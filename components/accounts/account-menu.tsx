"use client";

import { Compass, LogOut, ServerCog, UserRound } from "lucide-react";
import { type ReactNode, use } from "react";
import { paths, withQuery } from "../shell/paths.ts";
import { TenantContext } from "../shell/tenant-context.ts";
import { DropdownMenu, MenuItem, MenuSeparator } from "../ui/dropdown-menu.tsx";
import { signOut } from "./call-auth.ts";
import type { Me } from "./use-me.ts";

export function AccountMenu({ email, operator }: Pick<Me, "email" | "operator">): ReactNode {
  const tenant = use(TenantContext);
  const trigger = (
    <button
      type="button"
      className="h-8 w-full cursor-pointer truncate rounded-md px-2 text-left text-xs hover:bg-subtle"
    >
      {email}
    </button>
  );
  return (
    <DropdownMenu trigger={trigger}>
      <p className="wrap-anywhere max-w-64 px-2 py-1 text-muted text-xs">{email}</p>
      <MenuSeparator />
      <MenuItem icon={UserRound} onSelect={() => location.assign(paths.account)}>
        Your account
      </MenuItem>
      {operator && (
        <MenuItem icon={ServerCog} onSelect={() => location.assign(paths.operator)}>
          All tenants
        </MenuItem>
      )}
      {tenant && (
        <MenuItem icon={Compass} onSelect={() => location.assign(withQuery(paths.overview, { guide: "1" }))}>
          Open the guide
        </MenuItem>
      )}
      <MenuItem icon={LogOut} onSelect={signOut}>
        Sign out
      </MenuItem>
    </DropdownMenu>
  );
}

"use client";

import { Building2, Check, ChevronsUpDown, Settings2 } from "lucide-react";
import { type ReactNode, use } from "react";
import { LogoMark } from "../shell/logo.tsx";
import { paths } from "../shell/paths.ts";
import { TenantContext } from "../shell/tenant-context.ts";
import { DropdownMenu, MenuItem, MenuSeparator } from "../ui/dropdown-menu.tsx";
import { openTenant } from "./open-tenant.ts";
import type { Me } from "./use-me.ts";

/** Names the tenant at the top of every page, and leads to the person's others. */
export function TenantMenu({ tenants }: Pick<Me, "tenants">): ReactNode {
  const current = use(TenantContext);
  const trigger = (
    <button
      type="button"
      title={current}
      className="flex h-10 w-full cursor-pointer items-center gap-2 rounded-md px-1 text-left hover:bg-subtle"
    >
      <LogoMark />
      <span className="sr-only">{current ? "Tenant" : "Your tenants in"} </span>
      <span className="wrap-anywhere line-clamp-2 min-w-0 font-semibold leading-4 lg:flex-1">
        {current ?? "Signalbox"}
      </span>
      <ChevronsUpDown className="text-muted" />
    </button>
  );
  return (
    <DropdownMenu trigger={trigger}>
      {tenants.map(({ name, role, suspended }) => (
        <MenuItem key={name} icon={name === current ? Check : Building2} onSelect={() => openTenant(name)}>
          <span title={name} className="max-w-56 flex-1 truncate sm:max-w-md">
            {name}
          </span>
          <span className="ml-auto text-muted text-xs">{suspended ? "suspended" : role}</span>
        </MenuItem>
      ))}
      {tenants.length > 0 && <MenuSeparator />}
      <MenuItem icon={Settings2} onSelect={() => location.assign(paths.account)}>
        Your tenants
      </MenuItem>
    </DropdownMenu>
  );
}

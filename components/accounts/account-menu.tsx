"use client";

import { useQuery } from "@tanstack/react-query";
import { Building2, Check, ChevronsUpDown, LogOut, ServerCog, UserRound } from "lucide-react";
import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { toast } from "sonner";
import { problemOf } from "../api/problem.ts";
import { useTRPC } from "../api/trpc.ts";
import { paths } from "../shell/paths.ts";
import { DropdownMenu, MenuItem, MenuSeparator } from "../ui/dropdown-menu.tsx";
import { signOut } from "./call-auth.ts";
import { needsTenant, openTenant, pinTenant, tabTenant } from "./tab-tenant.ts";

export function AccountMenu(): ReactNode {
  const router = useRouter();
  const pathname = usePathname();
  const me = useQuery(useTRPC().accounts.me.queryOptions({})).data;
  const first = me?.tenants[0];
  const current = me?.tenants.find(({ name }) => name === (tabTenant() ?? first?.name));

  useEffect(() => {
    if (!me || (!needsTenant(pathname) && !first)) return;
    if (!first) router.replace(paths.account);
    else if (!current) openTenant(first.name);
    else if (!tabTenant()) pinTenant(current.name);
  }, [me, first, current, pathname, router]);

  if (!me) return <div className="h-11" />;
  const trigger = (
    <button
      type="button"
      className="flex h-11 w-full cursor-pointer items-center gap-2 rounded-md px-2 text-left hover:bg-subtle"
    >
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{current?.name ?? "No tenant"}</span>
        <span className="block truncate text-muted text-xs">{me.email}</span>
      </span>
      <ChevronsUpDown className="text-muted" />
    </button>
  );
  return (
    <DropdownMenu trigger={trigger}>
      {me.tenants.map(({ name, role, suspended }) => (
        <MenuItem key={name} icon={name === current?.name ? Check : Building2} onSelect={() => openTenant(name)}>
          <span className="max-w-48 flex-1 truncate">{name}</span>
          <span className="text-muted text-xs">{suspended ? "suspended" : role}</span>
        </MenuItem>
      ))}
      {first && <MenuSeparator />}
      <MenuItem icon={UserRound} onSelect={() => location.assign(paths.account)}>
        Your account
      </MenuItem>
      {me.operator && (
        <MenuItem icon={ServerCog} onSelect={() => location.assign(paths.operator)}>
          All tenants
        </MenuItem>
      )}
      <MenuItem
        icon={LogOut}
        onSelect={() => signOut().catch((error: unknown) => toast.error(problemOf(error).detail))}
      >
        Sign out
      </MenuItem>
    </DropdownMenu>
  );
}

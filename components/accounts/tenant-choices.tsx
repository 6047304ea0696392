"use client";

import { Building2 } from "lucide-react";
import type { ReactNode } from "react";
import { inTenant } from "../../common/dashboard-paths.ts";
import { paths } from "../shell/paths.ts";
import { signOut } from "./call-auth.ts";
import type { Me } from "./use-me.ts";

interface TenantChoicesProps {
  tenants: Me["tenants"];
  /** The address to open in the one that is chosen. */
  page?: string;
}

/** Where to go from a page that has no tenant to show. Its links are plain ones, which load a new document. */
export function TenantChoices({ tenants, page }: TenantChoicesProps): ReactNode {
  return (
    <>
      <ul aria-label="Your tenants" className="divide-y overflow-hidden rounded-lg border empty:hidden">
        {tenants.map(({ name, role, suspended }) => (
          <li key={name}>
            <a
              href={inTenant(name, page)}
              className="flex items-center gap-2 px-3 py-2 -outline-offset-2 hover:bg-subtle"
            >
              <Building2 className="text-muted" />
              <span className="wrap-anywhere min-w-0 flex-1 font-medium">{name}</span>
              <span className="text-muted text-xs">{suspended ? "suspended" : role}</span>
            </a>
          </li>
        ))}
      </ul>
      <p className="flex justify-between pt-1">
        <a className="link" href={paths.account}>
          Your account
        </a>
        <button type="button" className="link" onClick={signOut}>
          Sign out
        </button>
      </p>
    </>
  );
}

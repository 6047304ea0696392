import type { Permission } from "../identity/tenants/grants.ts";
import type { Scope } from "../identity/tenants/scope.ts";
import type { Catalog } from "./catalog.ts";

/** Null when the caller has the permission on every queue. */
export function allowedQueueIds(catalog: Catalog, scope: Scope, permission: Permission): number[] | null {
  if (scope.allows(permission)) return null;
  return catalog.all("queue").flatMap((queue) => (scope.allows(permission, queue) ? queue.id : []));
}

import type { Lookup } from "../../catalog/kinds.ts";
import { parseAddress } from "../../catalog/names.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { resolveName } from "./resolve-name.ts";

/** Sending to a name also needs the permission on the queue that the name leads to, so an alias cannot bypass it. */
export function requireSend(lookup: Lookup, scope: Scope, manager: string, address: string): void {
  if (scope.allows("send")) return;
  scope.require("send", parseAddress(address, manager));
  const route = resolveName(lookup, manager, address);
  if (route.kind === "route") scope.require("send", route.destination ?? route.queue);
}

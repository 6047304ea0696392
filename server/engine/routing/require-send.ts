import type { Lookup } from "../../catalog/kinds.ts";
import { parseAddress } from "../../catalog/names.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { resolveName } from "./resolve-name.ts";

/** Sending to a name needs the permission on where the name leads too, so that an alias is no way round. */
export function requireSend(lookup: Lookup, scope: Scope, manager: string, address: string): void {
  if (scope.allows("send")) return;
  scope.require("send", parseAddress(address, manager));
  const route = resolveName(lookup, manager, address);
  if (route.kind === "route") scope.require("send", route.destination ?? route.queue);
}

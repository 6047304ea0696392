import type { Definition, Kind } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Scope } from "../../identity/tenants/scope.ts";

/** As the lists decide it: a token for some queues sees those and their triggers, and nothing else. */
export function maySee(scope: Scope, object: Definition): boolean {
  if (object.kind === "queue") return scope.allows("peek", object);
  if (object.kind !== "trigger") return scope.allows("peek");
  return scope.allows("peek", { name: (object as Definition<"trigger">).settings.queue, manager: object.manager });
}

/** The refusal is the same whether or not an object that the caller may not see exists. */
export function getVisible({ scope, catalog }: Caller, kind: Kind, ref: ManagerRef): Definition {
  const found = catalog.find(kind, ref.name, ref.manager);
  if (!found || !maySee(scope, found)) scope.require("peek", kind === "queue" ? ref : undefined);
  return catalog.get(kind, ref);
}

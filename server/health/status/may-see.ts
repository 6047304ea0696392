import type { Definition } from "../../catalog/kinds.ts";
import type { Scope } from "../../identity/tenants/scope.ts";

/** As the lists decide it: a token for some queues sees those and their triggers, and nothing else. */
export function maySee(scope: Scope, object: Definition): boolean {
  if (object.kind === "queue") return scope.allows("peek", object);
  if (object.kind !== "trigger") return scope.allows("peek");
  return scope.allows("peek", { name: (object as Definition<"trigger">).settings.queue, manager: object.manager });
}

import type { Definition } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { type ShownKind, storedKindOf } from "../../catalog/shown-kind.ts";
import { watchedName } from "../../catalog/watched-queue.ts";
import { getTopic } from "../../delivery/topics/define-topic.ts";
import type { Caller } from "../../engine/caller.ts";

/** As the lists decide it: a token for some queues sees those and their triggers, and nothing else. */
export function maySee({ scope, catalog }: Pick<Caller, "scope" | "catalog">, object: Definition): boolean {
  if (object.kind === "queue") return scope.allows("peek", object);
  if (object.kind !== "trigger") return scope.allows("peek");
  return scope.allows("peek", watchedName(catalog, object as Definition<"trigger">));
}

/** The refusal is the same whether or not an object that the caller may not see exists. */
export function getVisible({ scope, catalog }: Caller, shown: ShownKind, ref: ManagerRef): Definition {
  const kind = storedKindOf(shown);
  const found = catalog.find(kind, ref.name, ref.manager);
  if (!found || !maySee({ scope, catalog }, found)) scope.require("peek", kind === "queue" ? ref : undefined);
  return shown === "topic" ? getTopic<Definition<"queue">>(catalog, ref) : catalog.get(kind, ref);
}

import type { Catalog } from "../../catalog/catalog.ts";
import type { QueueName, QueuePermission } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { type Route, resolveForReading } from "../routing/resolve-name.ts";

/** The queue that holds the messages of `ref`. The permission is needed on both names, so an alias cannot bypass it. */
export function openQueue(catalog: Catalog, scope: Scope, ref: QueueName, permission: QueuePermission): Route {
  catalog.admit(scope);
  scope.require(permission, ref);
  const route = resolveForReading(catalog, ref);
  if (route.kind === "noRoute") throw new Refusal(route.code, route.message);
  scope.require(permission, route.queue);
  return route;
}

/** For `Operation.queueId`: from settings that may be behind, or 0. */
export function guessQueueId(catalog: Catalog, ref: QueueName): number {
  const route = resolveForReading(catalog, ref);
  return route.kind === "route" ? route.queue.id : 0;
}

import type { Catalog } from "../../catalog/catalog.ts";
import type { Ledger } from "../commit/ledger.ts";
import { type NoRoute, type Route, resolveName } from "../routing/resolve-name.ts";
import type { Delivery } from "./delivery.ts";
import { type Arrival, enqueue } from "./enqueue.ts";

export const MAX_HOPS = 30;
/** How many copies may descend from one put. */
export const COPY_BUDGET = 1000;

/** Where a message put to `address` on `manager` would go now, full or not, or why it would be refused. */
export function openRoute(catalog: Catalog, manager: string, address: string): Route | NoRoute {
  const route = resolveName(catalog, manager, address);
  if (route.kind === "noRoute") return route;
  const { queue, via } = route;
  const inhibited = queue.settings.putEnabled ? via.find(({ settings }) => !settings.putEnabled) : queue;
  if (!inhibited) return route;
  return { kind: "noRoute", code: "put_inhibited", message: `Puts to "${inhibited.name}" are inhibited.` };
}

/** Like `openRoute`, but also refuses if the queue has no room for `count` more messages. */
export function routeTo(
  ledger: Ledger,
  tenantId: number,
  manager: string,
  address: string,
  count = 1,
): Route | NoRoute {
  const route = openRoute(ledger.catalog(tenantId), manager, address);
  if (route.kind === "noRoute") return route;
  const { queue } = route;
  const { depth } = ledger.state(queue);
  if (depth + count <= queue.settings.maxDepth) return route;
  const message = `The queue "${queue.name}" is full: it holds ${depth} of at most ${queue.settings.maxDepth} messages.`;
  return { kind: "noRoute", code: "queue_full", message };
}

/** The aliases and remote queues of a route, as history keeps them. */
export function viaOf({ via }: Route): number[] | undefined {
  return via.length > 0 ? via.map(({ id }) => id) : undefined;
}

export function sendAlong(ledger: Ledger, { queue, destination, topicString }: Route, arrival: Arrival): Delivery {
  if (topicString) return enqueue(ledger, queue, { ...arrival, data: { ...arrival.data, topicString } });
  return enqueue(ledger, queue, destination ? { ...arrival, data: { ...arrival.data, destination } } : arrival);
}

import type { Definition } from "../../catalog/kinds.ts";
import { Address, formatAddress } from "../../catalog/names.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { isIntact } from "../../engine/messages/is-intact.ts";
import { asParent } from "../../engine/messages/lineage.ts";
import { type Message, newMessageId, sizeOf } from "../../engine/messages/message.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { routeTo, sendAlong, viaOf } from "../../engine/messages/route-to.ts";
import type { Route } from "../../engine/routing/resolve-name.ts";
import type { Obstacle } from "./redrive.ts";
import { requireTarget } from "./require-target.ts";

export const ReplayTarget = Address.optional().describe(
  "Put them on this queue or topic, and not on the one they left.",
);

/** Who asked for a replay, and where to. */
export interface ReplayOrder {
  by: string;
  /** An address, on the manager of the queue that the messages left. */
  target?: string;
  /** The QUEUE@MANAGER that `target` led to when the caller's right to send there was checked. */
  destination?: string;
}

function destinationOf(route: Route): string {
  return formatAddress(route.destination ?? route.queue);
}

/** Needs the right to see the queue's messages, and to send where they are to go. */
export function openReplay(
  caller: Caller,
  { target, ...ref }: ManagerRef & { target?: string },
): { queue: Definition<"queue">; destination?: string } {
  const { catalog, scope } = caller;
  const { queue } = openQueue(catalog, scope, ref, "peek");
  if (target) return { queue, destination: destinationOf(requireTarget(caller, queue.manager, target)) };
  openQueue(catalog, scope, ref, "send");
  return { queue };
}

function routeOf(ledger: Ledger, key: QueueKey, { target, destination }: ReplayOrder): Route | Obstacle {
  const { name, manager } = ledger.queue(key);
  const route = routeTo(ledger, key.tenantId, manager, target ?? name);
  if (route.kind === "noRoute") return route;
  if (target ? destinationOf(route) === destination : route.queue.id === key.queueId) return route;
  const message = target ? `"${target}" no longer leads where it did.` : `"${name}" is no longer a local queue.`;
  return { code: "no_route", message };
}

/** Puts a new message with the content of one that has left the queue. */
export function replayMessage(
  ledger: Ledger,
  key: QueueKey,
  original: Message,
  order: ReplayOrder,
): Obstacle | undefined {
  const { tenantId, queueId: from } = key;
  if (!isIntact(ledger, key, original.id))
    return { code: "not_found", message: "The message was erased, or its retention ended." };
  const route = routeOf(ledger, key, order);
  if ("code" in route) return route;

  const [queueId, by] = [route.queue.id, order.by];
  const way = { via: viaOf(route), replayedFrom: queueId === from ? undefined : from };
  const { label, correlationId, group, body } = original;
  const { notBefore: _delay, originId: _origin, crossing: _crossing, tickets: _tickets, ...kept } = original.properties;
  const id = newMessageId(ledger.now);
  const parent = asParent(original, "replay");
  const properties = { ...kept, queueId, sentAt: ledger.now, by, parent, acknowledge: undefined };
  ledger.record(
    { tenantId, queueId: from, messageId: original.id },
    { type: "sent", as: "replay", to: queueId, child: id },
  );
  ledger.store(tenantId, { id, label, correlationId, group, properties: { ...properties, ...way }, body });
  sendAlong(ledger, route, { messageId: id, priority: kept.priority, size: sizeOf(original), group, data: {} });
}

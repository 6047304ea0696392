import type { Ledger } from "../../engine/commit/ledger.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { isIntact } from "../../engine/messages/is-intact.ts";
import { type Message, newMessageId, sizeOf } from "../../engine/messages/message.ts";
import { routeTo, sendAlong } from "../../engine/messages/route-to.ts";
import type { Hindrance } from "./redrive.ts";

/** Puts a new message with the content of one that has left the queue. */
export function replayMessage(ledger: Ledger, key: QueueKey, original: Message, by: string): Hindrance | undefined {
  const { tenantId, queueId } = key;
  if (!isIntact(ledger, key, original.id))
    return { code: "not_found", message: "The message was erased, or its retention ended." };
  const { name, manager } = ledger.queue(key);
  const route = routeTo(ledger, tenantId, manager, name);
  if (route.kind === "noRoute") return route;
  if (route.queue.id !== queueId) return { code: "no_route", message: `"${name}" is no longer a local queue.` };

  const { label, correlationId, group, body } = original;
  const { notBefore: _delay, originId: _origin, crossing: _crossing, tickets: _tickets, ...kept } = original.properties;
  const id = newMessageId(ledger.now);
  const parent = { id: original.id, relation: "replay" as const };
  const properties = { ...kept, queueId, sentAt: ledger.now, by, parent, acknowledge: undefined };
  ledger.record({ tenantId, queueId, messageId: original.id }, { type: "sent", as: "replay", to: queueId, child: id });
  ledger.store(tenantId, { id, label, correlationId, group, properties, body });
  sendAlong(ledger, route, { messageId: id, priority: kept.priority, size: sizeOf(original), group, data: {} });
}

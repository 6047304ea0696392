import { formatAddress } from "../../catalog/names.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { deadLetterQueueOf } from "../../engine/messages/dead-letter.ts";
import { type MessageProperties, newMessageId } from "../../engine/messages/message.ts";
import type { RouteStep } from "../../engine/messages/route-steps.ts";
import { routeTo, sendAlong } from "../../engine/messages/route-to.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { withoutNearNames } from "../../platform/near-names.ts";
import { deadLetterUnplaced } from "./dead-letter-unplaced.ts";

/** The same for all, so that a message's reports keep their order. */
const PRIORITY = 3;

/** The report of a hop, or an acknowledgement. */
export interface Report {
  to: QueueName;
  label: string;
  /** `manager` makes it, and `messageId` is what its sender knows the message by. */
  body: { manager: string; messageId: string };
}

/** The message that a report is about, on the queue where its history is to say so. */
export type Subject = QueueKey & { messageId: string };

/** Puts a report, or makes it a dead letter if its queue is full, inhibited or gone. It asks for no report itself. */
export function putReport(
  ledger: Ledger,
  { tenantId, queueId, messageId }: Subject,
  { to, label, body: content }: Report,
  step: Pick<Extract<RouteStep, { type: "reported" }>, "conflict" | "outcome">,
  own: Pick<MessageProperties, "tickets" | "acknowledgement">,
): void {
  const { manager } = content;
  const route = routeTo(ledger, tenantId, manager, formatAddress(to));
  const queue = route.kind === "route" ? route.queue : deadLetterQueueOf(ledger.catalog(tenantId), manager);
  const [id, body] = [newMessageId(ledger.now), Buffer.from(JSON.stringify(content))];
  const properties: MessageProperties = {
    ...{ queueId: queue.id, sentAt: ledger.now, source: manager, contentType: "application/json", priority: PRIORITY },
    ...own,
    class: "report",
    parent: { id: messageId, relation: "report" },
  };
  ledger.record({ tenantId, queueId, messageId }, { type: "reported", child: id, ...step });
  ledger.store(tenantId, { id, label, correlationId: content.messageId, group: null, properties, body });
  const arrival = { messageId: id, priority: PRIORITY, size: body.length, group: null, data: {} };
  if (route.kind === "route") sendAlong(ledger, route, arrival);
  else
    deadLetterUnplaced(ledger, queue, arrival, to, {
      reason: "undeliverable",
      detail: withoutNearNames(route.message),
    });
}

import { formatAddress } from "../../catalog/names.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { deadLetterQueueOf } from "../../engine/messages/dead-letter.ts";
import { type Message, type MessageProperties, newMessageId, publicId } from "../../engine/messages/message.ts";
import type { Sighting } from "../../engine/messages/route-steps.ts";
import { routeTo, sendAlong } from "../../engine/messages/route-to.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { withoutNearNames } from "../../platform/near-names.ts";
import { deadLetterUnplaced } from "./dead-letter-unplaced.ts";
import { reportsOfHop } from "./reports.ts";

export function isTraced({ properties }: Message): boolean {
  return properties.trace === true && properties.class !== "report";
}

/** Puts the reports that a traced message's departure or arrival makes. `on` is where its history says so. */
export function reportHop(
  ledger: Ledger,
  on: QueueKey,
  message: Message,
  carried: QueueName | undefined,
  { nextManager, ...sighting }: Sighting,
): void {
  const { tenantId } = on;
  const { manager } = sighting;
  const catalog = ledger.catalog(tenantId);
  const { source, originId = message.id, tickets } = message.properties;
  const messageId = publicId(originId);
  for (const report of reportsOfHop(catalog, carried, { messageId, source, nextHop: nextManager, ...sighting })) {
    const route = routeTo(ledger, tenantId, manager, formatAddress(report.to));
    const queue = route.kind === "route" ? route.queue : deadLetterQueueOf(catalog, manager);
    const [id, body, priority] = [newMessageId(ledger.now), Buffer.from(JSON.stringify(report.body)), 3];
    const properties: MessageProperties = {
      ...{ queueId: queue.id, sentAt: ledger.now, source: manager, contentType: "application/json", priority, tickets },
      class: "report",
      parent: { id: message.id, relation: "report" },
    };
    const conflict = report.body.conflictsWith !== undefined;
    ledger.record({ ...on, messageId: message.id }, { type: "reported", child: id, conflict });
    ledger.store(tenantId, { id, label: report.label, correlationId: messageId, group: null, properties, body });
    const arrival = { messageId: id, priority, size: body.length, group: null, data: {} };
    if (route.kind === "route") sendAlong(ledger, route, arrival);
    else
      deadLetterUnplaced(ledger, queue, arrival, report.to, {
        reason: "undeliverable",
        detail: withoutNearNames(route.message),
      });
  }
}

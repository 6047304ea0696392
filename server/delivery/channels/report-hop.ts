import type { Ledger } from "../../engine/commit/ledger.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { type Message, publicId } from "../../engine/messages/message.ts";
import type { Sighting } from "../../engine/messages/route-steps.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { putReport } from "./put-report.ts";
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
  const { source, originId = message.id, tickets } = message.properties;
  const hop = { messageId: publicId(originId), source, nextHop: nextManager, ...sighting };
  for (const report of reportsOfHop(ledger.catalog(on.tenantId), carried, hop)) {
    const conflict = report.body.conflictsWith !== undefined;
    putReport(ledger, { ...on, messageId: message.id }, report, { conflict }, { tickets });
  }
}

import { z } from "zod";
import { formatAddress, Name } from "../../catalog/names.ts";
import { AcknowledgementKind } from "../../catalog/settings/message-options.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { FailureReason, type Outcome, type Owed } from "../../engine/messages/acknowledgements.ts";
import { publicId } from "../../engine/messages/message.ts";
import type { RouteStep } from "../../engine/messages/route-steps.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { isoTime } from "../../platform/clock.ts";
import { putReport, type Subject } from "../channels/put-report.ts";
import { ReportBody } from "../channels/reports.ts";

/**
 * An acknowledgement quotes nothing of the message or of an error, since its reader may not be allowed to see either.
 */
export const AcknowledgementBody = z.object({
  acknowledgement: AcknowledgementKind,
  // A later release may know more reasons.
  reason: FailureReason.optional().catch(undefined),
  manager: Name,
  ...ReportBody.pick({ messageId: true, targetQueue: true, time: true }).shape,
});
export type AcknowledgementBody = z.infer<typeof AcknowledgementBody>;

export function noteUnacknowledged(
  ledger: Ledger,
  { tenantId, queueId, messageId }: Subject,
  why: Omit<Extract<RouteStep, { type: "notAcknowledged" }>, "type">,
): void {
  ledger.record({ tenantId, queueId, messageId }, { type: "notAcknowledged", ...why });
}

/**
 * Tells the sender what became of its message, if the sender asked for this kind of acknowledgement. `target` is where
 * the message is, or was going.
 */
export function acknowledge(ledger: Ledger, about: Subject, owed: Owed, outcome: Outcome, target?: QueueName): void {
  const { kind, reason } = outcome;
  if (!owed.kinds.includes(kind)) {
    // Recorded in the history, so that a sender who waits for an arrival or delivery can find out why none came.
    if (kind !== "arrival" && kind !== "delivery") noteUnacknowledged(ledger, about, { cause: "notAsked", kind });
    return;
  }
  const queue = ledger.queue(about);
  const body: AcknowledgementBody = {
    acknowledgement: kind,
    reason,
    messageId: publicId(owed.originId ?? about.messageId),
    targetQueue: formatAddress(target ?? queue),
    manager: queue.manager,
    time: isoTime(ledger.now),
  };
  const report = { to: owed.to, label: `acknowledgement.${kind}`, body };
  putReport(ledger, about, report, { outcome }, { tickets: owed.tickets, acknowledgement: true });
}

import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Owed } from "../../engine/messages/acknowledgements.ts";
import { arriveAsDeadLetter } from "../../engine/messages/dead-letter.ts";
import type { DeadLetterReason } from "../../engine/messages/delivery-data.ts";
import type { Arrival } from "../../engine/messages/enqueue.ts";
import { countTowards } from "../../engine/messages/totals.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";

export interface Unplaceable {
  reason: DeadLetterReason;
  detail: string;
}

/**
 * Dead-letters a message that never reached a queue of this manager. The dead letter keeps its destination, for a
 * redrive.
 */
export function deadLetterUnplaced(
  ledger: Ledger,
  queue: Definition<"queue">,
  arrival: Arrival,
  destination: QueueName,
  { reason, detail }: Unplaceable,
  acknowledge?: Owed,
): void {
  const { tenantId, id: queueId } = queue;
  countTowards(ledger, { tenantId, queueId }, "deadLettered");
  ledger.record(
    { tenantId, queueId, messageId: arrival.messageId },
    { type: "deadLettered", reason, detail, to: queueId },
  );
  arriveAsDeadLetter(ledger, queue, arrival, {
    reason,
    detail,
    queueId,
    group: arrival.group,
    destination,
    acknowledge,
  });
}

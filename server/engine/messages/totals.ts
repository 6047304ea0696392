import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { QueueKey } from "../commit/query.ts";

/** Counts something that changes no delivery by itself. */
export function countTowards(
  ledger: Ledger,
  { tenantId, queueId }: QueueKey,
  total: "failedAttempts" | "deadLettered",
): void {
  planOf(ledger).edit({ tenantId, id: queueId })[total]++;
}

import type { Ledger, StateKey } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import { type QueueKey, query } from "../commit/query.ts";

const stillStored = query<QueueKey & { id: string }, { erased: boolean }>(
  "still-stored",
  { id: "text" },
  `select m.properties->'erasedAt' is not null as erased from message m
   where m.tenant_id = k.tenant_id and m.id = k.id::uuid limit 1`,
);

/**
 * Whether a message that was read before the commit is still stored, and has not been erased since. The queue or
 * channel that is given must be one whose revision changes when the message is erased.
 */
export function isIntact(ledger: Ledger, { tenantId, queueId }: QueueKey, id: string): boolean {
  return ledger.read(stillStored, { tenantId, queueId, id })?.[0]?.erased === false;
}

/** Makes everyone who has read a message of this queue or channel, and not yet committed, look at it again. */
export function invalidateReads(ledger: Ledger, key: StateKey): void {
  const plan = planOf(ledger);
  plan.edit(key);
  plan.open(key.tenantId, key.id).noteOutsideChange();
}

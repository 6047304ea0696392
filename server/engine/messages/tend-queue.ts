import type { Ledger } from "../commit/ledger.ts";
import type { Operation } from "../commit/operation.ts";
import { deliveryQuery, type QueueKey } from "../commit/query.ts";
import { backOut } from "./back-out.ts";
import { expire } from "./dead-letter.ts";
import { dueAtOf, hasExpired, State } from "./delivery.ts";
import { makeReady } from "./make-ready.ts";
import type { QueueState } from "./queue-state.ts";
import { continueTakeUp } from "./take-up.ts";

const DUE_BATCH = 1000;

/** Those that are due, then the first that is not. */
const dueFrom = deliveryQuery<QueueKey & { from: number; limit: number }>(
  "due-from",
  { from: "int8", limit: "int4" },
  `d.due_at >= k."from" order by d.due_at limit k."limit"`,
);

function serveDue(ledger: Ledger, state: QueueState): void {
  const from = state.deliveriesDueAt;
  if (from === null || from > ledger.now) return;
  const key = { tenantId: state.tenantId, queueId: state.id, from };
  // Mostly the lease or the delay that set the timer is long settled, and one row shows that nothing is due.
  const [first] = ledger.read(dueFrom, { ...key, limit: 1 }) ?? [];
  const rows =
    first && (dueAtOf(first) as number) <= ledger.now
      ? ledger.read(dueFrom, { ...key, limit: DUE_BATCH })
      : first && [first];
  let nextAt: number | null = null;
  for (const row of rows ?? []) {
    nextAt = dueAtOf(row) as number;
    if (nextAt > ledger.now) break;
    if (rows?.length !== DUE_BATCH) nextAt = null;
    if (ledger.changed(row)) continue;
    if (row.state === State.leased) backOut(ledger, row, { cause: "leaseExpired" });
    else if (hasExpired(row, ledger.now)) expire(ledger, row);
    else makeReady(ledger, row);
  }
  for (const { current } of ledger.page(state.tenantId, state.id).rows.values()) {
    const dueAt = current && dueAtOf(current);
    if (dueAt !== null && (nextAt === null || dueAt < nextAt)) nextAt = dueAt;
  }
  state.deliveriesDueAt = nextAt;
}

/** Does what time or a change of settings has made due. Features do theirs in the hooks that this runs. */
export function tendQueue({ tenantId, queueId }: QueueKey): Operation<void> {
  return {
    tenantId,
    queueId,
    weight: 2,
    apply(ledger) {
      const state = ledger.state({ tenantId, id: queueId });
      serveDue(ledger, state);
      continueTakeUp(ledger, state);
    },
  };
}

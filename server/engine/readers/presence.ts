import type { Ledger, StateKey } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { QueueState } from "../messages/queue-state.ts";

/** Notes that a reader was at the queue just now. */
export function noteReader(ledger: Ledger, queue: StateKey): void {
  planOf(ledger).edit(queue).readAt = ledger.now;
}

/**
 * The ids of the objects that keep the queue open for input. Each is in `waiters` under its negated id, with no end.
 */
export function openers({ waiters }: QueueState): number[] {
  return Object.keys(waiters).flatMap((key) => (Number(key) < 0 ? -Number(key) : []));
}

/** Opens or closes a queue for input on behalf of an object that takes from it without receives. */
export function setOpenBy(ledger: Ledger, queue: StateKey, objectId: number, open: boolean): void {
  if ((-objectId) in ledger.state(queue).waiters === open) return;
  const state = planOf(ledger).edit(queue);
  const { [-objectId]: _, ...others } = state.waiters;
  state.waiters = open ? { ...others, [-objectId]: Number.MAX_SAFE_INTEGER } : others;
  // A reader may come back, but this object is known to have left, so the next put may trigger at once.
  if (!open) state.readAt = 0;
}

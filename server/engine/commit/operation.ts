import type { Ledger, StateKey } from "./ledger.ts";

/** One change to messages. It happens whole or not at all, together with whatever else is waiting. */
export interface Operation<T> {
  tenantId: number;
  /** The queue that it is mainly about, or 0 if not yet known. It only decides which commit the operation joins. */
  queueId: number;
  /** About how many deliveries it changes (1 by default), and the body bytes that it stores. */
  weight?: number;
  bytes?: number;
  /** It brings new work, and so is refused under overload. */
  refusable?: boolean;
  /** It concerns only deliveries that its queue already has, so that queue's arrival rows can wait. */
  ignoresArrivals?: boolean;
  /** May run several times. Throwing fails this operation alone, and nothing that it did is kept. */
  apply(ledger: Ledger): T;
}

export interface Pending {
  operation: Operation<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/**
 * An operation that changes nothing itself. Using the queue is enough to take in its arrival rows and new settings, run
 * the hooks, and supply its lane.
 */
export function touchQueue({ tenantId, id }: StateKey): Operation<void> {
  return { tenantId, queueId: id, apply: (ledger) => void ledger.state({ tenantId, id }) };
}

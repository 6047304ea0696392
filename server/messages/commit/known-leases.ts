import { LRUCache } from "lru-cache";
import { type Delivery, State } from "../delivery.ts";
import type { QueueState } from "../queue-state.ts";

/** Beyond this, in all of a process's queues, leases are read back when they are settled. */
const MOST_LEASES = 50_000;

interface Known {
  revision: number;
  rows: Map<number, Delivery>;
}

/**
 * The leased deliveries that this process wrote, so that an ack needs no read. They are known only while each of the
 * queue's commits has been this process's own, which its revision shows.
 */
export class KnownLeases {
  readonly #queues = new LRUCache<number, Known>({ maxSize: MOST_LEASES, sizeCalculation: ({ rows }) => rows.size });

  find({ id, revision }: QueueState, key: number): Delivery | undefined {
    const known = this.#queues.get(id);
    return known?.revision === revision ? known.rows.get(key) : undefined;
  }

  /** After the commit that made `state`, with the deliveries that it changed. */
  advance({ id, revision, leased }: QueueState, changed: ReadonlyMap<number, { current: Delivery | null }>): void {
    const known = this.#queues.peek(id);
    if (known) this.#queues.delete(id);
    if (leased === 0) return;
    const rows = known?.revision === revision - 1 ? known.rows : new Map<number, Delivery>();
    for (const [key, { current }] of changed) {
      // An action's progress can hold a whole reply.
      if (current?.state === State.leased && !current.data.actions && !current.data.deadLetter) rows.set(key, current);
      else rows.delete(key);
    }
    if (rows.size > 0) this.#queues.set(id, { revision, rows });
  }
}

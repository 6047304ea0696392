import { LRUCache } from "lru-cache";
import type { Delivery } from "../messages/delivery.ts";
import { holdsNothing, type QueueState } from "../messages/queue-state.ts";

/** The most leases and groups that are remembered, over all queues. Any others are read from the database. */
const MOST_ENTRIES = 50_000;

interface Known {
  revision: number;
  /** By `rowKey`. */
  leases: Map<number, Delivery>;
  /** How many deliveries each group has, by `groupKey`. Known only if the queue was empty when our commits began. */
  groupSizes: Map<string, number> | undefined;
}

type Changes = ReadonlyMap<number, { stored: Delivery | null; current: Delivery | null }>;

export function groupKey({ side, group }: Delivery): string {
  return `${side} ${group}`;
}

function sizeOf({ leases, groupSizes }: Known): number {
  return leases.size + (groupSizes?.size ?? 0);
}

function resize(groupSizes: Map<string, number>, member: Delivery, change: 1 | -1): void {
  const key = groupKey(member);
  const size = (groupSizes.get(key) ?? 0) + change;
  if (size === 0) groupSizes.delete(key);
  else groupSizes.set(key, size);
}

/**
 * What this process's own commits have left in a queue, so that an ack or a grouped put needs no read. It holds only
 * while nobody else has written to the queue, which the revision shows and the commit's guard checks.
 */
export class OwnWrites {
  readonly #queues = new LRUCache<number, Known>({ maxSize: MOST_ENTRIES, sizeCalculation: sizeOf });

  lease(state: QueueState, key: number): Delivery | undefined {
    return this.#at(state)?.leases.get(key);
  }

  /**
   * How many deliveries a group has, or undefined if that is not known. `stored` is the state as the database has it.
   */
  groupSize(stored: QueueState, key: string): number | undefined {
    if (holdsNothing(stored)) return 0;
    const sizes = this.#at(stored)?.groupSizes;
    return sizes && (sizes.get(key) ?? 0);
  }

  /** After a commit that has changed the queue from `before`. */
  advance(before: QueueState, revision: number, changes: Changes): void {
    let known = this.#at(before);
    if (known) this.#queues.delete(before.id);
    for (const [key, { stored, current }] of changes) {
      // Leases with actions or a dead letter's details are not remembered, since an action can hold a whole reply.
      const leased = current?.state === "leased" && !current.data.actions && !current.data.deadLetter;
      if (!known && !leased && !current?.group) continue;
      known ??= { revision: 0, leases: new Map(), groupSizes: holdsNothing(before) ? new Map() : undefined };
      if (leased) known.leases.set(key, current);
      else known.leases.delete(key);
      if (known.groupSizes && stored?.group) resize(known.groupSizes, stored, -1);
      if (known.groupSizes && current?.group) resize(known.groupSizes, current, 1);
    }
    if (!known || sizeOf(known) === 0) return;
    known.revision = revision;
    this.#queues.set(before.id, known);
  }

  #at({ id, revision }: QueueState): Known | undefined {
    const known = this.#queues.get(id);
    return known?.revision === revision ? known : undefined;
  }
}

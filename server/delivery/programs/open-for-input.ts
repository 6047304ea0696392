import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { watchOf } from "../../catalog/watch.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";

/** A reader has no connection to close, so it is taken to have left when it has not come back for this long. */
const READER_GRACE_MS = 5000;

export function readersUntil({ leased, readAt, waiters }: QueueState): number {
  const until = Math.max(readAt, ...Object.values(waiters)) + READER_GRACE_MS;
  // A running channel waits on its transmission queue with no end.
  return leased > 0 || until >= Number.MAX_SAFE_INTEGER ? Number.POSITIVE_INFINITY : until;
}

/** Until when a queue is open for input. For an initiation queue, that is to have a monitor. */
export function openUntil(catalog: Catalog, queue: Definition<"queue">, state: QueueState): number {
  return watchOf(catalog, queue).retrieving ? Number.POSITIVE_INFINITY : readersUntil(state);
}

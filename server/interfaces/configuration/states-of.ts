import type { Definition } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";

/** How many queues' states can be read at once without holding up the event loop. */
const QUEUES_A_READ = 250;

export function* pagesOf<Item>(items: { length: number; slice(from: number, to: number): Item }): Generator<Item> {
  for (let from = 0; from < items.length; from += QUEUES_A_READ) yield items.slice(from, from + QUEUES_A_READ);
}

/** The states of any number of queues. One that has no state is left out. */
export async function* statesOf(
  { services, catalog }: Caller,
  ids: Int32Array | number[],
): AsyncGenerator<[Definition<"queue">, QueueState]> {
  for (const page of pagesOf<Int32Array | number[]>(ids)) {
    for (const [id, state] of await readStates(services.pool, catalog.tenantId, [...page])) {
      const queue = catalog.byId("queue", id);
      if (queue) yield [queue, state];
    }
  }
}

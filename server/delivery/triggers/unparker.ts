import type { Committer } from "../../engine/commit/committer.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { unpark } from "../../engine/lanes/unpark.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import type { PassHost } from "./pass.ts";

/** A commit of this many takes a few milliseconds. */
const STEP = 200;

async function unparkInSteps(committer: Committer, queue: QueueKey, endpoint: number, count: number): Promise<void> {
  for (let left = count; left > 0; left -= STEP) await committer.commit(unpark(queue, endpoint, Math.min(left, STEP)));
}

type Parking = Pick<QueueState, "tenantId" | "id" | "holder"> & { parked: QueueState["parked"] | null };

/** Releases parked deliveries, in batches, as their endpoints have room for them. */
export class Unparker {
  readonly #host: PassHost;
  /** For each endpoint, how many deliveries each queue has parked on it. The queue that was served last comes last. */
  readonly #parked = new Map<number, { tenantId: number; queues: Map<number, number> }>();
  #live = new Set<number>();

  constructor(host: PassHost) {
    this.#host = host;
  }

  /** A queue whose lane runs in another process is left to that one, which knows the endpoint's room there. */
  note({ tenantId, id, parked, holder }: Parking): void {
    if (holder && holder.process !== this.#host.processId && this.#live.has(holder.process)) return;
    for (const key in parked) {
      const endpoint = this.#parked.get(Number(key)) ?? { tenantId, queues: new Map() };
      endpoint.queues.set(id, parked[Number(key)] as number);
      this.#parked.set(Number(key), endpoint);
    }
  }

  /** Takes in what a sweep found. */
  async sweep(found: Parking[]): Promise<void> {
    const { notices, catalogs, processId } = this.#host;
    const parking = found.filter(({ parked }) => parked);
    if (parking.some(({ holder }) => holder && holder.process !== processId))
      this.#live = await notices.liveProcesses();
    for (const tenantId of new Set(parking.map((queue) => queue.tenantId))) await catalogs.fresh(tenantId);
    for (const queue of parking) this.note(queue);
    for (const endpointId of [...this.#parked.keys()]) this.release(endpointId);
  }

  release(endpointId: number): void {
    const { catalogs, dispatcher, committer, stopping } = this.#host;
    const parked = this.#parked.get(endpointId);
    if (!parked || stopping.aborted) return;
    const { tenantId, queues } = parked;
    const endpoint = catalogs.cached(tenantId).byId("endpoint", endpointId);
    // The pass dead-letters what waits for an endpoint that is gone.
    let room = !endpoint ? 0 : endpoint.deleted ? 1000 : dispatcher.reserve(endpoint);
    const share = Math.ceil(room / queues.size);
    for (const [queueId, count] of [...queues]) {
      if (room <= 0) break;
      const limit = Math.min(share, count, room);
      room -= limit;
      queues.delete(queueId);
      if (count > limit) queues.set(queueId, count - limit);
      // If it fails, the next sweep finds them again.
      unparkInSteps(committer, { tenantId, queueId }, endpointId, limit).catch(() => undefined);
    }
    // The next sweep finds again whatever is still parked.
    if (queues.size === 0 || !endpoint) this.#parked.delete(endpointId);
  }
}

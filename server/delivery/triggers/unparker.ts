import type { Committer } from "../../engine/commit/committer.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import type { Swept } from "../../engine/lanes/sweep.ts";
import { unpark } from "../../engine/lanes/unpark.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { PassHost } from "./pass.ts";

/** A commit of this many takes a few milliseconds. */
const STEP = 200;

async function unparkInSteps(committer: Committer, queue: QueueKey, endpoint: number, count: number): Promise<void> {
  for (let left = count; left > 0; left -= STEP) await committer.commit(unpark(queue, endpoint, Math.min(left, STEP)));
}

/** Looking at this many holds up the event loop for about a millisecond. */
const SUBSCRIPTIONS_PER_SWEEP = 500;

type ParkedBacklog = QueueKey & { id: number; parked: number };

const parkedBacklogs: Statement = {
  name: "parked-backlogs",
  text: `
    select subscription_id as id, tenant_id as "tenantId", queue_id as "queueId", parked from backlog
    where parked > 0 and queue_id = any($1) and subscription_id > $2 order by subscription_id limit ${SUBSCRIPTIONS_PER_SWEEP}`,
};

type Parking = Pick<QueueState, "tenantId" | "id" | "holder"> & { parked: QueueState["parked"] | null };

/** Releases parked deliveries, in batches, as their endpoints have room for them. */
export class Unparker {
  readonly #host: PassHost;
  /** For each endpoint, how many deliveries each queue has parked on it. The queue that was served last comes last. */
  readonly #parked = new Map<number, { tenantId: number; queues: Map<number, number>; turn: number }>();
  /**
   * Numbers the releases. Webhooks that hang share a few calls, which go first to the lowest `turn`: the longest wait.
   */
  #lastTurn = 0;
  #live = new Set<number>();
  #lastSubscription = 0;

  constructor(host: PassHost) {
    this.#host = host;
  }

  note(queue: Parking): void {
    const { tenantId, id, parked } = queue;
    if (!this.#isOurs(queue)) return;
    for (const key in parked) this.#queuesOf(tenantId, Number(key)).set(id, parked[Number(key)] as number);
  }

  /**
   * Notes a copy that was parked. This is needed because a topic's state does not count parked copies by subscription.
   */
  noteCopy({ tenantId, queueId }: QueueKey, subscriptionId: number): void {
    const queues = this.#queuesOf(tenantId, subscriptionId);
    queues.set(queueId, (queues.get(queueId) ?? 0) + 1);
  }

  /** Notes the parked deliveries that a sweep found, and releases those that their endpoints have room for. */
  async sweep(found: Swept[]): Promise<void> {
    const { notices, catalogs, processId } = this.#host;
    const parking = found.filter(({ parked, hasParkedCopies }) => parked || hasParkedCopies);
    if (parking.some(({ holder }) => holder && holder.process !== processId))
      this.#live = await notices.liveProcesses();
    for (const tenantId of new Set(parking.map((queue) => queue.tenantId))) await catalogs.fresh(tenantId);
    const ours = parking.filter((queue) => this.#isOurs(queue));
    const backlogs = await this.#nextBacklogs(ours.flatMap(({ id, hasParkedCopies }) => (hasParkedCopies ? id : [])));
    for (const queue of ours) this.note(queue);
    for (const { tenantId, queueId, id, parked } of backlogs) this.#queuesOf(tenantId, id).set(queueId, parked);
    const endpointIds = new Set(ours.flatMap(({ parked }) => Object.keys(parked ?? {}).map(Number)));
    const turnOf = (id: number): number => this.#parked.get(id)?.turn ?? 0;
    const subscriptionIds = backlogs.map(({ id }) => id).sort((a, b) => turnOf(a) - turnOf(b));
    for (const id of [...endpointIds, ...subscriptionIds]) this.release(id);
  }

  /** A queue whose lane runs in another live process is left to that process, which knows the endpoint's room there. */
  #isOurs({ holder }: Parking): boolean {
    return !holder || holder.process === this.#host.processId || !this.#live.has(holder.process);
  }

  #queuesOf(tenantId: number, endpointId: number): Map<number, number> {
    const endpoint = this.#parked.get(endpointId) ?? { tenantId, queues: new Map(), turn: ++this.#lastTurn };
    this.#parked.set(endpointId, endpoint);
    return endpoint.queues;
  }

  /**
   * Each sweep takes the next few of these topics' subscriptions that have parked copies, and so goes round them all.
   */
  async #nextBacklogs(topicIds: number[]): Promise<ParkedBacklog[]> {
    if (topicIds.length === 0) return [];
    const rows = await rowsOf<ParkedBacklog>(this.#host.pool, parkedBacklogs, [topicIds, this.#lastSubscription]);
    this.#lastSubscription = rows[SUBSCRIPTIONS_PER_SWEEP - 1]?.id ?? 0;
    return rows;
  }

  release(endpointId: number): void {
    const { catalogs, dispatcher, committer, stopping } = this.#host;
    const parked = this.#parked.get(endpointId);
    if (!parked || stopping.aborted) return;
    const { tenantId, queues } = parked;
    const endpoint = catalogs.cached(tenantId).endpoint(endpointId);
    // Deliveries that wait for a deleted endpoint are released too, so that their passes can dead-letter them.
    let room = !endpoint ? 0 : endpoint.deleted ? 1000 : dispatcher.reserve(endpoint);
    if (room > 0) parked.turn = ++this.#lastTurn;
    const share = Math.ceil(room / queues.size);
    for (const [queueId, count] of [...queues]) {
      if (room <= 0) break;
      const limit = Math.min(share, count, room);
      room -= limit;
      queues.delete(queueId);
      if (count > limit) queues.set(queueId, count - limit);
      // If the commit fails, the next sweep finds these deliveries again.
      unparkInSteps(committer, { tenantId, queueId }, endpointId, limit).catch(() => undefined);
    }
    // The next sweep finds again whatever is still parked.
    if (queues.size === 0 || !endpoint) this.#parked.delete(endpointId);
  }
}

import { JOURNAL_QUEUE } from "../../catalog/names.ts";
import type { Operation } from "../commit/operation.ts";
import type { QueueKey } from "../commit/query.ts";
import type { Engine } from "../engine.ts";
import type { Delivery, DeliveryKey } from "../messages/delivery.ts";
import { removeForGood } from "../messages/end-stay.ts";

const BATCH = 500;
/** A run ends before the next is due. */
const RUN_MS = 55_000;
/** Deliveries in these states are being dealt with, so they are not discarded however old they are. */
const IN_HAND: Delivery["state"][] = ["leased", "inTransit", "awaitingCommand"];

interface Limited extends QueueKey {
  name: string;
  maxAgeSeconds: number;
  /** The sequence number up to which this run has looked. */
  after: number;
}

const FIND_LIMITED = `
  select tenant_id as "tenantId", id as "queueId", name, (settings->>'maxAgeSeconds')::int as "maxAgeSeconds", 0 as after
  from definition where kind = 'queue' and not deleted and settings->>'maxAgeSeconds' is not null`;

/** The condition on `data` is worded as in the partial index on dead letters, so that the index can be used. */
function findOldest({ name }: Limited): string {
  return `
    select tenant_id as "tenantId", queue_id as "queueId", seq, side, arrived_at as "arrivedAt" from delivery
    where tenant_id = $1 and queue_id = $2 and seq > $3 and data->'shadow' is null
      ${name === JOURNAL_QUEUE ? "" : `and strpos(data::text, '"deadLetter":') > 0`}
    order by seq limit ${BATCH}`;
}

function discardOld({ tenantId, queueId }: QueueKey, keys: DeliveryKey[]): Operation<void> {
  return {
    tenantId,
    queueId,
    weight: keys.length,
    apply(ledger) {
      // Read again, since the limit may have been raised or removed meanwhile.
      const maxAgeSeconds = ledger.queue({ tenantId, queueId }).settings.maxAgeSeconds ?? Number.POSITIVE_INFINITY;
      for (const key of keys) {
        const delivery = ledger.find(key);
        if (delivery && !IN_HAND.includes(delivery.state) && delivery.arrivedAt <= ledger.now - maxAgeSeconds * 1000)
          removeForGood(ledger, key, { type: "discarded", cause: "tooOld" });
      }
    },
  };
}

/** Gives whether there is more. */
async function discardBatch({ pool, clock, committer }: Engine, queue: Limited): Promise<boolean> {
  const values = [queue.tenantId, queue.queueId, queue.after];
  const { rows } = await pool.query<DeliveryKey & { arrivedAt: number }>(findOldest(queue), values);
  const old = rows.filter(({ arrivedAt }) => arrivedAt <= clock.now() - queue.maxAgeSeconds * 1000);
  if (old.length > 0) await committer.commit(discardOld(queue, old));
  queue.after = old.at(-1)?.seq ?? queue.after;
  return old.length === BATCH;
}

/**
 * Discards the dead letters and journal copies that are past their queue's `maxAgeSeconds`, a batch for each queue in
 * turn.
 */
export async function enforceAgeLimits(engine: Engine): Promise<void> {
  const { pool, clock, stopping, log } = engine;
  const until = clock.now() + RUN_MS;
  const { rows: queues } = await pool.query<Limited>(FIND_LIMITED);
  for (let queue = queues.shift(); queue && !stopping.aborted && clock.now() < until; queue = queues.shift()) {
    try {
      if (await discardBatch(engine, queue)) queues.push(queue);
    } catch (error) {
      log.warn({ err: error }, "a queue's age limit could not be enforced, and is left to the next run");
    }
  }
}

import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { flatten, Named } from "../../catalog/listing.ts";
import { MAIN_MANAGER, SYSTEM_QUEUES } from "../../catalog/names.ts";
import { QueueSettings } from "../../catalog/settings/queue.ts";
import { sqsUrlOf } from "../../catalog/sqs-url.ts";
import { watchOf } from "../../catalog/watch.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Caller } from "../caller.ts";
import { deliveryQuery, type QueueKey } from "../commit/query.ts";
import { stateFrom } from "../messages/queue-state.ts";
import { readStates } from "../messages/read-states.ts";
import { resolveForReading } from "../routing/resolve-name.ts";

export const QueueView = z.object({
  ...Named.shape,
  manager: z.string(),
  ...QueueSettings.shape,
  system: z.boolean(),
  sqsUrl: z.string().nullable().describe("Its URL for SQS clients, which see only the main manager."),
  depth: z.int().describe("Every message that the queue holds, whatever its state."),
  bytes: z.int(),
  leased: z.int(),
  scheduled: z.int().describe("Delayed, or waiting for a retry."),
  parked: z.int().describe("Waiting for an endpoint, or for a command to end."),
  stuck: z.int().describe("Failed in a dead-letter queue."),
  unmatched: z.int(),
  oldestAt: Time.nullable(),
  enabledTriggers: z.int(),
  serialized: z.boolean(),
  totals: z.object({ arrived: z.int(), consumed: z.int(), failedAttempts: z.int(), deadLettered: z.int() }),
});
export type QueueView = z.infer<typeof QueueView>;

/** The message that has waited longest. */
export const oldestDelivery = deliveryQuery<QueueKey & { seq: number }>(
  "oldest-delivery",
  { seq: "int8" },
  "d.seq > k.seq order by d.seq limit 1",
);

/** An alias shows the figures of the queue that it stands for, to those who may peek that queue. */
export async function queueViews(
  { services, scope, catalog }: Caller,
  queues: Definition<"queue">[],
): Promise<QueueView[]> {
  const { tenantId } = catalog;
  const holders = queues.map((queue) => {
    const route = resolveForReading(catalog, queue);
    return route.kind === "route" && scope.allows("peek", route.queue) ? route.queue : queue;
  });
  const states = await readStates(
    services.pool,
    tenantId,
    holders.map(({ id }) => id),
  );
  const keys = [...states.values()]
    .filter(({ depth }) => depth > 0)
    .map(({ id }) => ({ tenantId, queueId: id, seq: 0 }));
  const found = keys.length > 0 ? await oldestDelivery.fetch(services.enginePool, keys) : [];
  const oldest = new Map(found.flat().map(({ queueId, arrivedAt }) => [queueId, isoTime(arrivedAt)]));

  return queues.map((queue, index) => {
    const holder = holders[index] ?? queue;
    const state = states.get(holder.id) ?? stateFrom(tenantId, holder.id, 0, {});
    const { depth, bytes, leased, scheduled, stuck, arrived, consumed, failedAttempts, deadLettered } = state;
    const { triggers, serialized, retrieving } = watchOf(catalog, holder);
    return {
      ...flatten(queue),
      ...{ depth, bytes, leased, scheduled, stuck, serialized },
      system: SYSTEM_QUEUES.includes(queue.name),
      sqsUrl: queue.manager === MAIN_MANAGER ? sqsUrlOf(services.config.publicUrl, tenantId, queue.name) : null,
      unmatched: retrieving ? state.unmatched : 0,
      parked: Object.values(state.parked).reduce(
        (sum, count) => sum + count,
        state.awaitingCommand + state.parkedCopies,
      ),
      oldestAt: oldest.get(holder.id) ?? null,
      enabledTriggers: triggers.length,
      totals: { arrived, consumed, failedAttempts, deadLettered },
    };
  });
}

export async function queueView(caller: Caller, queue: Definition<"queue">): Promise<QueueView> {
  return (await queueViews(caller, [queue]))[0] as QueueView;
}

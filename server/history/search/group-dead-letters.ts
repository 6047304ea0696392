import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import { isDeadLetterQueue } from "../../engine/messages/dead-letter.ts";
import type { DeadLetter } from "../../engine/messages/delivery-data.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { Reason } from "./criteria.ts";
import { readByIndex } from "./read-by-index.ts";

const EXAMINED_PER_QUEUE = 2000;

export const DeadLetterGroups = z.object({
  groups: z.array(
    z.object({
      queue: z.string().describe("The dead-letter or backout queue that holds them."),
      manager: z.string(),
      reason: Reason,
      origin: z.string(),
      count: z.int(),
      detail: z.string().describe("Of the newest."),
      oldestAt: Time,
      newestAt: Time,
    }),
  ),
  depth: z.int().describe("How many messages these queues hold in all."),
  complete: z
    .boolean()
    .describe(`False if a queue holds more than its newest ${EXAMINED_PER_QUEUE}, which are counted.`),
});

interface Row {
  queueId: number;
  reason: DeadLetter["reason"];
  originId: number;
  detail: string;
  count: number;
  oldestAt: number;
  newestAt: number;
}

/** $1 tenant, $2 queues. Each row's JSON is parsed once, and only the groups are sent. */
const GROUPS = `
  select k.id as "queueId", g.*, (
      select data->'deadLetter'->>'detail' from delivery where tenant_id = $1 and queue_id = k.id and seq = g.seq limit 1
    ) as detail
  from unnest($2::int[]) k(id), lateral (
    select letter->>'reason' as reason, (letter->>'queueId')::int as "originId", count(*) as count,
      min(arrived_at) as "oldestAt", max(arrived_at) as "newestAt", max(seq) as seq
    from (
      select seq, arrived_at, data::jsonb as data from delivery
      where tenant_id = $1 and queue_id = k.id order by seq desc limit ${EXAMINED_PER_QUEUE}
    ) d, lateral (select data->'deadLetter' as letter) l
    where letter is not null and data->'shadow' is null group by 1, 2
  ) g`;

/** Dead-letter queues, and the backout queues that other queues name. */
export function deadLetterQueues(catalog: Catalog): Definition<"queue">[] {
  const all = catalog.all("queue");
  const backouts = new Set(
    all.map(({ settings, manager }) => catalog.find("queue", settings.backoutQueue ?? "", manager)),
  );
  return all.filter((queue) => backouts.has(queue) || isDeadLetterQueue(catalog, queue));
}

export async function groupDeadLetters(
  { services, catalog }: Caller,
  queues: Definition<"queue">[],
): Promise<z.infer<typeof DeadLetterGroups>> {
  const ids = queues.map(({ id }) => id);
  const depths = [...(await readStates(services.pool, catalog.tenantId, ids)).values()].map(({ depth }) => depth);
  const rows = await readByIndex<Row>(services.pool, GROUPS, [catalog.tenantId, ids]);
  const groups = rows.map(({ queueId, reason, originId, count, detail, oldestAt, newestAt }) => ({
    queue: catalog.byId("queue", queueId)?.name ?? "",
    manager: catalog.byId("queue", queueId)?.manager ?? "",
    origin: catalog.byId("queue", originId)?.name ?? "",
    ...{ reason, count, detail },
    oldestAt: isoTime(oldestAt),
    newestAt: isoTime(newestAt),
  }));
  return {
    groups: groups.sort((a, b) => b.count - a.count),
    depth: depths.reduce((sum, depth) => sum + depth, 0),
    complete: depths.every((depth) => depth <= EXAMINED_PER_QUEUE),
  };
}

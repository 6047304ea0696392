import { z } from "zod";
import type { Caller } from "../api/save.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Definition } from "../catalog/kinds.ts";
import { isDeadLetterQueue } from "../messages/dead-letter.ts";
import type { DeadLetter } from "../messages/delivery.ts";
import { Time } from "../messages/message-view.ts";
import { readStates } from "../messages/read-states.ts";
import { isoTime } from "../platform/clock.ts";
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
  at: number;
  letter: Pick<DeadLetter, "reason" | "detail" | "queueId"> | null;
}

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
  const rows = await readByIndex<Row>(
    services.pool,
    `select k.id as "queueId", d.arrived_at as at, d.data->'deadLetter' as letter from unnest($2::int[]) k(id), lateral (
       select * from delivery where tenant_id = $1 and queue_id = k.id order by seq desc limit ${EXAMINED_PER_QUEUE}
     ) d where d.data->'shadow' is null`,
    [catalog.tenantId, ids],
  );
  const grouped = Map.groupBy(rows, ({ queueId, letter }) => `${queueId} ${letter?.reason} ${letter?.queueId}`);
  const groups = [...grouped.values()].flatMap((members) => {
    const { queueId, letter, at } = members[0] as Row;
    const queue = catalog.byId("queue", queueId);
    if (!letter || !queue) return [];
    return {
      queue: queue.name,
      manager: queue.manager,
      reason: letter.reason,
      origin: catalog.byId("queue", letter.queueId)?.name ?? "",
      count: members.length,
      detail: letter.detail,
      oldestAt: isoTime((members.at(-1) as Row).at),
      newestAt: isoTime(at),
    };
  });
  return {
    groups: groups.sort((a, b) => b.count - a.count),
    depth: depths.reduce((sum, depth) => sum + depth, 0),
    complete: depths.every((depth) => depth <= EXAMINED_PER_QUEUE),
  };
}

import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { formatAddress, MAIN_MANAGER, Name } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { isDeadLetterQueue } from "../../engine/messages/dead-letter.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { Reason } from "./criteria.ts";
import { causeOf, failedActions, type Symptoms } from "./dead-letter-cause.ts";
import { COUNT_FROM, HOLDERS, HOLDS_MORE, SYMPTOMS } from "./dead-letters.sql.ts";
import { readByIndex } from "./read-by-index.ts";

export const DeadLettersInput = z.strictObject({
  queue: Name.optional().describe("By default, every queue that holds dead letters."),
  manager: Name.optional(),
  newest: z.int().min(1).max(100_000).default(2000).describe("Count this many of each queue's, the newest first."),
});

const Group = z.object({
  cause: z.string().describe("Give it to a redrive or a purge, to take just these."),
  queue: z.string().describe("The dead-letter or backout queue that holds them."),
  manager: z.string(),
  reason: Reason,
  origin: z.string(),
  originDeleted: z.boolean().describe("If so, they can be redriven only to a `target`."),
  destination: z.string().optional().describe("Where they were going, if they were on their way between managers."),
  failures: z
    .array(z.object({ rule: z.string().optional(), endpoint: z.string().optional(), detail: z.string().optional() }))
    .describe("The actions that failed. Their names need `peek` across the tenant."),
  count: z.int(),
  detail: z.string().describe("Of the newest."),
  oldestAt: Time,
  newestAt: Time,
});

export const DeadLetterGroups = z.object({
  groups: z.array(Group),
  depth: z.int().describe("How many messages these queues hold in all."),
  complete: z.boolean().describe("False if a queue holds more dead letters than `newest`, so that some are left out."),
});

interface Row {
  holderId: number;
  symptoms: Symptoms;
  count: number;
  oldestAt: number;
  newestAt: number;
  lastSeq: number;
}

/** Dead-letter queues, and the backout queues that other queues name. */
export function deadLetterQueues(catalog: Catalog): Definition<"queue">[] {
  const all = catalog.all("queue");
  const backouts = new Set(
    all.map(({ settings, manager }) => catalog.find("queue", settings.backoutQueue ?? "", manager)),
  );
  return all.filter((queue) => backouts.has(queue) || isDeadLetterQueue(catalog, queue));
}

/** The ids of the queues that the settings name for dead letters, and of any that kept some when it ceased to be named. */
export async function deadLetterHolders({ pool }: Pick<Platform, "pool">, catalog: Catalog): Promise<number[]> {
  const rows = await readByIndex<{ id: number | null }>(pool, HOLDERS, [catalog.tenantId]);
  return [...new Set([...catalog.derived(deadLetterQueues), ...rows].flatMap(({ id }) => id ?? []))];
}

export async function countDeadLettersFrom({ services }: Caller, queue: Definition<"queue">): Promise<number> {
  const [row] = await readByIndex<{ count: number }>(services.pool, COUNT_FROM, [queue.tenantId, queue.id]);
  return row?.count ?? 0;
}

/** `rows` have one cause, and lie in one queue. */
function groupOf({ catalog, scope }: Caller, rows: Row[]): z.infer<typeof Group> {
  const { holderId, symptoms, newestAt } = rows.reduce((a, b) => (a.lastSeq > b.lastSeq ? a : b));
  const { reason, detail, destination } = symptoms;
  const holder = catalog.byId("queue", holderId);
  const origin = catalog.byId("queue", symptoms.queueId);
  const failures = (scope.allows("peek") ? failedActions(symptoms) : []).map((it) => ({
    rule: catalog.byId("rule", it.rule ?? 0)?.name,
    endpoint: catalog.byId("endpoint", it.endpoint ?? 0)?.name,
    detail: it.detail,
  }));
  return {
    cause: causeOf(symptoms),
    queue: holder?.name ?? "",
    manager: holder?.manager ?? "",
    origin: origin?.name ?? "",
    originDeleted: !destination && (origin?.deleted ?? true),
    destination: destination && formatAddress(destination),
    ...{ reason, failures, detail },
    count: rows.reduce((sum, { count }) => sum + count, 0),
    oldestAt: isoTime(rows.reduce((oldest, row) => Math.min(oldest, row.oldestAt), newestAt)),
    newestAt: isoTime(newestAt),
  };
}

export async function groupDeadLetters(
  caller: Caller,
  { queue, manager, newest }: z.infer<typeof DeadLettersInput>,
): Promise<z.infer<typeof DeadLetterGroups>> {
  const { services, catalog, scope } = caller;
  const queues = queue
    ? [openQueue(catalog, scope, { name: queue, manager: manager ?? MAIN_MANAGER }, "peek").queue]
    : (await deadLetterHolders(services, catalog))
        .flatMap((id) => catalog.byId("queue", id) ?? [])
        .filter((it) => scope.allows("peek", it) && (manager ?? it.manager) === it.manager);
  const ids = queues.map(({ id }) => id);
  const states = [...(await readStates(services.pool, catalog.tenantId, ids)).values()];
  const deep = states.filter(({ depth }) => depth > newest).map(({ id }) => id);
  const rows = await readByIndex<Row>(services.pool, SYMPTOMS, [catalog.tenantId, ids, newest]);
  const more = deep.length > 0 ? await readByIndex(services.pool, HOLDS_MORE, [catalog.tenantId, deep, newest]) : [];
  const byCause = Map.groupBy(rows, ({ holderId, symptoms }) => `${holderId} ${causeOf(symptoms)}`);
  const groups = [...byCause.values()].map((same) => groupOf(caller, same));
  return {
    groups: groups.sort((a, b) => b.count - a.count || a.cause.localeCompare(b.cause)),
    depth: states.reduce((sum, { depth }) => sum + depth, 0),
    complete: more.length === 0,
  };
}

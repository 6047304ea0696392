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
import { causeOf, failedActions, type Symptoms, withoutSubscriptionName } from "./dead-letter-cause.ts";
import { COUNT_FROM, HOLDERS, holdsMore, symptomsOf } from "./dead-letters.sql.ts";
import { findSubscriptions, idsOf, PastName } from "./find-subscriptions.ts";
import { readByIndex } from "./read-by-index.ts";

export const DeadLettersInput = z.strictObject({
  queue: Name.optional().describe("By default, every queue that holds dead letters."),
  manager: Name.optional(),
  subscription: PastName.optional().describe("Only this subscription's."),
  customer: PastName.optional().describe("Only those of this customer's subscriptions."),
  newest: z.int().min(1).max(100_000).default(2000).describe("Count this many of each queue's, the newest first."),
});

const Group = z.object({
  cause: z.string().describe("Give it to a redrive or a purge, to take just these."),
  queue: z.string().describe("The dead-letter or backout queue that holds them."),
  manager: z.string(),
  reason: Reason,
  origin: z.string(),
  originDeleted: z.boolean().describe("If so, they can be redriven only to a `target`."),
  subscriptions: z
    .object({ count: z.int(), names: z.array(z.string()).describe("The first few.") })
    .optional()
    .describe("Whose copies they were, if `origin` is a topic."),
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
  detail: string;
  subscriptionCount: number;
  subscriptions: number[];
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

/**
 * For copies the query gives only the symptoms that all subscriptions share, so the rest is filled in from the newest
 * dead letter.
 */
function symptomsIn({ symptoms, detail, subscriptions: [subscription] }: Row): Symptoms {
  return { ...symptoms, detail, subscription };
}

/** `rows` have one cause, and lie in one queue. */
function groupOf({ catalog, scope }: Caller, rows: Row[]): z.infer<typeof Group> {
  const newest = rows.reduce((a, b) => (a.lastSeq > b.lastSeq ? a : b));
  const { holderId, newestAt, subscriptionCount } = newest;
  const symptoms = symptomsIn(newest);
  const { reason, destination } = symptoms;
  const holder = catalog.byId("queue", holderId);
  const origin = catalog.byId("queue", symptoms.queueId);
  const hidden = subscriptionCount > 0 && !(origin && scope.allows("peek", origin));
  const detail = hidden || subscriptionCount > 1 ? withoutSubscriptionName(symptoms.detail) : symptoms.detail;
  const names = newest.subscriptions.map((id) => catalog.byId("subscription", id)?.name ?? "");
  const failures = (scope.allows("peek") ? failedActions(symptoms) : []).map((it) => ({
    rule: catalog.byId("rule", it.rule ?? 0)?.name,
    endpoint: catalog.byId("endpoint", it.endpoint ?? 0)?.name,
    detail: it.detail,
  }));
  return {
    cause: causeOf(symptoms),
    queue: holder?.name ?? "",
    manager: holder?.manager ?? "",
    origin: (!hidden && origin?.name) || "",
    subscriptions: subscriptionCount > 0 && !hidden ? { count: subscriptionCount, names } : undefined,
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
  { queue, manager, newest, ...recipients }: z.infer<typeof DeadLettersInput>,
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
  const only = idsOf(await findSubscriptions(caller, recipients));
  const read = <Found extends object>(statement: typeof symptomsOf, holders: number[]): Promise<Found[]> =>
    readByIndex(services.pool, statement(only !== undefined), [
      catalog.tenantId,
      holders,
      newest,
      ...(only ? [only] : []),
    ]);
  const rows = await read<Row>(symptomsOf, ids);
  const more = deep.length > 0 ? await read(holdsMore, deep) : [];
  const byCause = Map.groupBy(rows, (row) => `${row.holderId} ${causeOf(symptomsIn(row))}`);
  const groups = [...byCause.values()].map((same) => groupOf(caller, same));
  return {
    groups: groups.sort((a, b) => b.count - a.count || a.cause.localeCompare(b.cause)),
    depth: states.reduce((sum, { depth }) => sum + depth, 0),
    complete: more.length === 0,
  };
}

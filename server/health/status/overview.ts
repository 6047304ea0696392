import { z } from "zod";
import { allowedQueueIds } from "../../catalog/allowed-queues.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { SYSTEM_QUEUES } from "../../catalog/names.ts";
import { isTopic, shownKindOf } from "../../catalog/shown-kind.ts";
import { deadLetterHolders } from "../../history/search/group-dead-letters.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { lastMinute, Rates, ratesOf } from "../metrics/rates.ts";
import { countersFrom, WHOLE_TENANT } from "../metrics/steps.ts";
import { Concern } from "./concern.ts";
import { failingSubscriptions, NONE_FAILING } from "./failing-subscriptions.ts";
import { findConcerns } from "./find-concerns.ts";
import { live, oldestMessages } from "./find-suspects.ts";
import { FiringAlert, firingAlerts } from "./firing-alerts.ts";
import { restingQueueIds } from "./queue-roles.ts";
import type { Viewer } from "./read-statuses.ts";

const CONCERNS_OF_A_KIND = 10;
const OLDEST_QUEUES = 5;

const ObjectCounts = z.object({
  queues: z.int().describe("Without the system's own."),
  topics: z.int(),
  subscriptions: z.int(),
  customers: z.int(),
  triggers: z.int(),
  endpoints: z.int(),
  channels: z.int(),
  managers: z.int(),
});

export const Overview = z.object({
  attention: z.array(Concern).describe("The most severe first, and at most ten of a kind."),
  alerts: z.array(FiringAlert),
  oldest: z
    .array(
      z.object({
        kind: z.enum(["queue", "topic"]),
        name: z.string(),
        manager: z.string(),
        depth: z.int(),
        oldestAt: Time,
      }),
    )
    .describe("The five queues whose messages have waited longest."),
  totals: z.object({
    ...ObjectCounts.shape,
    failingSubscriptions: z.int(),
    depth: z.int().describe("Without journals and dead letters."),
    deadLetters: z.int(),
  }),
  rates: Rates.describe("Over the last minute."),
});

function countQueues(queues: Definition[]): { queues: number; topics: number } {
  const topics = queues.filter(isTopic).length;
  return { queues: queues.length - topics, topics };
}

function countObjects(catalog: Catalog): z.infer<typeof ObjectCounts> {
  return {
    ...countQueues(catalog.all("queue").filter(({ name }) => !SYSTEM_QUEUES.includes(name))),
    subscriptions: catalog.countAgainst("subscriptions"),
    customers: catalog.countAgainst("customers"),
    triggers: catalog.all("trigger").length,
    endpoints: catalog.all("endpoint").length,
    channels: catalog.all("channel").length,
    managers: catalog.all("manager").length,
  };
}

export async function readOverview({ services, scope, catalog }: Viewer): Promise<z.infer<typeof Overview>> {
  const among = allowedQueueIds(catalog, scope, "peek");
  const resting = catalog.derived(restingQueueIds);
  const [attention, alerts, oldest, recent, failing, { rows }] = await Promise.all([
    findConcerns({ services, scope, catalog }, CONCERNS_OF_A_KIND),
    among ? [] : firingAlerts(services, catalog),
    oldestMessages(services, catalog, 0, { among, limit: OLDEST_QUEUES }),
    lastMinute(services, scope.tenantId, among?.filter((id) => !resting.has(id)) ?? [WHOLE_TENANT]),
    among ? NONE_FAILING : failingSubscriptions(services, catalog),
    services.pool.query<{ depth: number; deadLetters: number }>({
      name: "total-depths",
      text: `
        select coalesce(sum(depth) filter (where id <> all($3)), 0) as depth,
          coalesce(sum(depth) filter (where id = any($4)), 0) as "deadLetters"
        from queue_state where tenant_id = $1 and depth > 0 and ($2::int[] is null or id = any($2))`,
      values: [scope.tenantId, among, [...resting], await deadLetterHolders(services, catalog)],
    }),
  ]);
  const objects = among
    ? {
        ...countQueues(live(catalog, "queue", among)),
        subscriptions: 0,
        customers: 0,
        triggers: 0,
        endpoints: 0,
        channels: 0,
        managers: 0,
      }
    : catalog.derived(countObjects);
  return {
    attention,
    alerts,
    oldest: oldest.map(({ queue, depth, oldestAt }) => ({
      kind: shownKindOf(queue),
      name: queue.name,
      manager: queue.manager,
      depth,
      oldestAt: isoTime(oldestAt),
    })),
    totals: { ...objects, failingSubscriptions: failing.ids.size, depth: 0, deadLetters: 0, ...rows[0] },
    rates: ratesOf(countersFrom((name) => recent.values().reduce((sum, counters) => sum + counters[name], 0))),
  };
}

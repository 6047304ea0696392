import { z } from "zod";
import { allowedQueueIds } from "../../catalog/allowed-queues.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { SYSTEM_QUEUES } from "../../catalog/names.ts";
import { deadLetterHolders } from "../../history/search/group-dead-letters.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { lastMinute, Rates, ratesOf } from "../metrics/rates.ts";
import { countersFrom, WHOLE_TENANT } from "../metrics/steps.ts";
import { Concern } from "./concern.ts";
import { findConcerns } from "./find-concerns.ts";
import { oldestMessages } from "./find-suspects.ts";
import { FiringAlert, firingAlerts } from "./firing-alerts.ts";
import { restingQueueIds } from "./queue-roles.ts";
import type { Viewer } from "./read-statuses.ts";

const CONCERNS_OF_A_KIND = 10;
const OLDEST_QUEUES = 5;

const ObjectCounts = z.object({
  queues: z.int().describe("Without the system's own."),
  triggers: z.int(),
  endpoints: z.int(),
  channels: z.int(),
  managers: z.int(),
});

export const Overview = z.object({
  attention: z.array(Concern).describe("The most severe first, and at most ten of a kind."),
  alerts: z.array(FiringAlert),
  oldest: z
    .array(z.object({ name: z.string(), manager: z.string(), depth: z.int(), oldestAt: Time }))
    .describe("The five queues whose messages have waited longest."),
  totals: z.object({
    ...ObjectCounts.shape,
    depth: z.int().describe("Without journals and dead letters."),
    deadLetters: z.int(),
  }),
  rates: Rates.describe("Over the last minute."),
});

function countObjects(catalog: Catalog): z.infer<typeof ObjectCounts> {
  return {
    queues: catalog.all("queue").filter(({ name }) => !SYSTEM_QUEUES.includes(name)).length,
    triggers: catalog.all("trigger").length,
    endpoints: catalog.all("endpoint").length,
    channels: catalog.all("channel").length,
    managers: catalog.all("manager").length,
  };
}

export async function readOverview({ services, scope, catalog }: Viewer): Promise<z.infer<typeof Overview>> {
  const among = allowedQueueIds(catalog, scope, "peek");
  const resting = catalog.derived(restingQueueIds);
  const [attention, alerts, oldest, recent, { rows }] = await Promise.all([
    findConcerns({ services, scope, catalog }, CONCERNS_OF_A_KIND),
    among ? [] : firingAlerts(services, catalog),
    oldestMessages(services, catalog, 0, { among, limit: OLDEST_QUEUES }),
    lastMinute(services, scope.tenantId, among?.filter((id) => !resting.has(id)) ?? [WHOLE_TENANT]),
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
    ? { queues: among.length, triggers: 0, endpoints: 0, channels: 0, managers: 0 }
    : catalog.derived(countObjects);
  return {
    attention,
    alerts,
    oldest: oldest.map(({ queue: { name, manager }, depth, oldestAt }) => ({
      name,
      manager,
      depth,
      oldestAt: isoTime(oldestAt),
    })),
    totals: { ...objects, depth: 0, deadLetters: 0, ...rows[0] },
    rates: ratesOf(countersFrom((name) => recent.values().reduce((sum, counters) => sum + counters[name], 0))),
  };
}

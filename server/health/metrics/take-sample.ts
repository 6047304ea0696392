import type pg from "pg";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Engine } from "../../engine/engine.ts";
import { LANE } from "../../engine/messages/delivery.ts";
import { type QueueData, stateFrom } from "../../engine/messages/queue-state.ts";
import { oldestDelivery } from "../../engine/queues/queue-view.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Run } from "../../platform/periodic.ts";
import { catalogIfAny } from "../status/catalog-if-any.ts";
import { troubleToNote } from "../status/of-queue.ts";
import { restingQueueIds } from "../status/queue-roles.ts";
import type { State } from "../status/states.ts";
import { oldestOnTopic } from "./oldest-on-topic.ts";
import { findChanged, saveReadings, sumTenants } from "./sample.sql.ts";
import { COUNTERS, type Counters, countersFrom, SAMPLE_MS, WHOLE_TENANT } from "./steps.ts";

/** All null for a subject that has never been sampled. */
interface Gauge {
  tenantId: number;
  counters: Counters | null;
  depthBefore: number | null;
  oldestBefore: number | null;
  passedSeq: number | null;
}

interface Measured {
  id: number;
  /**
   * The revision of the subject's state. For a whole tenant, it is the version of the settings that its queues were
   * judged by.
   */
  revision: number;
  working: boolean;
  depth: number;
  oldestAt: number | null;
  passedSeq: number;
  counters: Counters;
  trouble?: State | null;
}

/** `counters` has the totals. The counters at the top level are what has happened since the last reading. */
type Reading = Measured & Counters & Pick<Gauge, "tenantId" | "depthBefore" | "oldestBefore"> & { moved: boolean };

function readingOf({ tenantId, counters, depthBefore, oldestBefore }: Gauge, measured: Measured): Reading {
  const since = countersFrom((name) => {
    const [now, before] = [measured.counters[name], counters?.[name] ?? 0];
    // An endpoint that is made again counts from zero.
    return now < before ? now : now - before;
  });
  const moved =
    COUNTERS.some((name) => since[name] > 0) ||
    measured.depth !== (depthBefore ?? 0) ||
    measured.oldestAt !== oldestBefore;
  return { ...measured, ...since, tenantId, depthBefore: depthBefore ?? 0, oldestBefore, moved };
}

async function readChanged(engine: Engine, client: pg.PoolClient): Promise<(Reading & { version: number })[]> {
  const changed = await rowsOf<Gauge & { version: number; id: number; revision: number; data: Partial<QueueData> }>(
    client,
    findChanged,
  );
  const catalogs = new Map<number, Catalog | undefined>();
  for (const id of new Set(changed.map(({ tenantId }) => tenantId))) catalogs.set(id, await catalogIfAny(engine, id));
  const holding = changed.filter(({ data }) => data.depth);
  const { topics = [], queues = [] } = Object.groupBy(holding, ({ tenantId, id }) =>
    catalogs.get(tenantId)?.byId("queue", id)?.settings.type === "topic" ? "topics" : "queues",
  );
  // Starting where the last look ended, it never walks over the dead index entries of a drained backlog again.
  const keys = queues.map(({ tenantId, id, passedSeq }) => ({ tenantId, queueId: id, seq: passedSeq ?? 0 }));
  const busy = topics.flatMap(({ tenantId, id, data }) =>
    data.ready?.[LANE] ? { tenantId, queueId: id, side: LANE } : [],
  );
  const found = [
    ...(keys.length > 0 ? await oldestDelivery.fetch(engine.enginePool, keys) : []),
    ...(busy.length > 0 ? await oldestOnTopic.fetch(engine.enginePool, busy) : []),
  ];
  const oldestOf = new Map(found.flat().map((delivery) => [delivery.queueId, delivery]));
  return changed.flatMap((row) => {
    const { tenantId, id, revision } = row;
    const catalog = catalogs.get(tenantId);
    if (!catalog) return [];
    const state = stateFrom(tenantId, id, revision, row.data);
    const oldest = oldestOf.get(id);
    const queue = catalog.byId("queue", id);
    const reading = readingOf(row, {
      ...{ id, revision, depth: state.depth, oldestAt: oldest?.arrivedAt ?? null },
      working: queue !== undefined && !catalog.derived(restingQueueIds).has(id),
      trouble: queue && !queue.deleted ? troubleToNote(catalog, queue, state) : null,
      passedSeq: oldest ? oldest.seq - 1 : state.lastSeq,
      counters: countersFrom((name) => state[name]),
    });
    return { ...reading, version: row.version };
  });
}

/** Adds what has happened since the last sample to the rolled-up figures. A sample that is missed is made up by the next. */
export function takeSample(engine: Engine, run: Run): Promise<void> {
  return run.transaction(async (client) => {
    const now = engine.clock.now();
    const save = (readings: Reading[]): Promise<unknown> =>
      rowsOf(client, saveReadings, [JSON.stringify(readings), now, now - (now % SAMPLE_MS) - SAMPLE_MS]);
    const readings = await readChanged(engine, client);
    if (readings.length === 0) return;
    await save(readings);
    const byTenant = Map.groupBy(readings, ({ tenantId }) => tenantId);
    const sums = await rowsOf<Gauge & Pick<Measured, "depth" | "oldestAt">>(client, sumTenants, [[...byTenant.keys()]]);
    await save(
      sums.map((sum) => {
        const own = byTenant.get(sum.tenantId) ?? [];
        const working = own.filter((reading) => reading.working);
        const counters = countersFrom((name) =>
          working.reduce((total, it) => total + it[name], sum.counters?.[name] ?? 0),
        );
        const { depth, oldestAt } = sum;
        return readingOf(sum, {
          id: WHOLE_TENANT,
          revision: own[0]?.version ?? 0,
          working: false,
          passedSeq: 0,
          depth,
          oldestAt,
          counters,
        });
      }),
    );
  });
}

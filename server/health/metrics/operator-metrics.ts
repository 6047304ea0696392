import { performance } from "node:perf_hooks";
import { lagAt } from "../../engine/retention/retention-lag.ts";
import type { Platform } from "../../platform/platform.ts";
import { metric } from "./exposition.ts";
import { type Flow, flowMetrics } from "./flow-metrics.ts";
import { latencyMetrics } from "./latency-metrics.ts";
import { WHOLE_TENANT } from "./steps.ts";

const readTenantFlows = {
  text: `
    select json_build_object('tenant', t.name) as labels, g.depth, g.oldest_at as "oldestAt", g.counters
    from tenant t join gauge g on g.tenant_id = t.id and g.subject_id = ${WHOLE_TENANT} where not t.deleting`,
  query_timeout: 5000,
};

const readRetention = { text: `select done_up_to as "doneUpTo" from retention_progress`, query_timeout: 5000 };

const readDisk = { text: "select bytes from disk_sample order by at desc limit 1", query_timeout: 5000 };

/** This process's own figures come even while the database is away. `answers` counts HTTP answers by status. */
export async function operatorMetrics(
  { pool, enginePool, clock, config, latencies }: Platform,
  answers: ReadonlyMap<number, number>,
): Promise<string> {
  const pools = Object.entries({ general: pool, engine: enginePool });
  const { user, system } = process.cpuUsage();
  const { rss, heapUsed } = process.memoryUsage();
  const own = [
    metric("signalbox_process_info", "This process's role.", [[{ role: config.role }, 1]]),
    metric("process_start_time_seconds", "When the process started.", [[{}, performance.timeOrigin / 1000]]),
    metric("process_cpu_seconds_total", "Processor time.", [[{}, (user + system) / 1e6]]),
    metric("process_resident_memory_bytes", "Resident memory.", [[{}, rss]]),
    metric("nodejs_heap_size_used_bytes", "Heap in use.", [[{}, heapUsed]]),
    metric("nodejs_eventloop_active_seconds_total", "Time in which the event loop was busy.", [
      [{}, performance.eventLoopUtilization().active / 1000],
    ]),
    metric(
      "signalbox_http_responses_total",
      "HTTP answers.",
      [...answers].map(([status, count]) => [{ status: String(status) }, count]),
    ),
    metric(
      "signalbox_database_connections",
      "Open connections.",
      pools.map(([name, it]) => [{ pool: name }, it.totalCount]),
    ),
    metric(
      "signalbox_database_waiting",
      "Queries that wait for a connection.",
      pools.map(([name, it]) => [{ pool: name }, it.waitingCount]),
    ),
  ];
  const [tenants, retention, disk] = await Promise.all([
    pool.query<Flow>(readTenantFlows),
    pool.query<{ doneUpTo: number }>(readRetention),
    pool.query<{ bytes: number }>(readDisk),
  ]).catch(() => []);
  return [
    ...own,
    ...latencyMetrics(latencies),
    metric("signalbox_database_up", "1 if the database answered this scrape.", [[{}, tenants ? 1 : 0]]),
    metric(
      "signalbox_retention_lag_seconds",
      "All that passed its retention longer ago than this has been deleted.",
      retention?.rows.map(({ doneUpTo }) => [{}, lagAt(clock.now(), doneUpTo).lagSeconds]) ?? [],
    ),
    metric(
      "signalbox_disk_bytes",
      "Signalbox's tables and indexes, as last sampled.",
      disk?.rows.map(({ bytes }) => [{}, bytes]) ?? [],
    ),
    ...flowMetrics("signalbox_tenant", tenants?.rows ?? [], clock.now()),
  ].join("");
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../bench.ts";
import { startCpuMeter } from "../measures/cpu-meter.ts";
import { measureLiveLatency } from "../measures/latency.ts";
import type { Tenant } from "../pipelines/tenant.ts";
import { median, type Reading } from "../report/figures.ts";
import { judge } from "../report/targets.ts";
import { REST_MS, rest } from "./idle-queues.ts";
import type { Result } from "./scenario.ts";

const MINUTE_MS = 60_000;
const ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata"];

async function apply(tenant: Tenant, count: number, cron: string): Promise<void> {
  const schedules = Array.from({ length: count }, (_, n) => ({
    ...{ name: `job-${n}`, cron, timeZone: ZONES[n % ZONES.length] },
    ...{ queue: "jobs", body: `{"job": ${n}}` },
  }));
  const file = JSON.stringify({ version: 1, queues: [{ name: "jobs" }], schedules });
  await tenant.call("POST", "configuration/apply", { file });
}

export async function idleSchedules(bench: Bench): Promise<Result> {
  const count = bench.sized(10_000);
  const tenant = await bench.freshTenant("signalbox");
  await tenant.addWebhook();
  const { processes } = await tenant.addWatchedQueue("orders");
  await apply(tenant, count, "0 2 29 2 *");
  await sleep(REST_MS);

  const figures = await bench.inTurns({ share: 2, warmUp: false }, { idle: (seconds) => rest(processes, seconds) });
  const verdicts = [judge("% of a core, database included", median(figures, "idle", "corePercent"), { atMost: 2 })];
  return { title: `${count.toLocaleString("en-GB")} schedules between their times`, figures, verdicts };
}

export async function dueSchedules(bench: Bench): Promise<Result> {
  const count = bench.sized(10_000);
  const tenant = await bench.freshTenant("signalbox");
  const quiet = await tenant.installation.createTenant("quiet");
  await quiet.addWebhook();
  const route = await quiet.addWatchedQueue("orders");
  await apply(tenant, count, "* * * * *");

  const measureMinute = async (): Promise<Reading> => {
    const due = Math.ceil((Date.now() + 1000) / MINUTE_MS) * MINUTE_MS;
    await sleep(due - 500 - Date.now());
    const expected = (await tenant.depth("jobs")) + count;
    const cpu = startCpuMeter(route.processes);
    const allPut = (async () => {
      while ((await tenant.depth("jobs")) < expected && Date.now() < due + MINUTE_MS) await sleep(50);
      return (Date.now() - due) / 1000;
    })();
    const neighbour = await measureLiveLatency(route, 0, allPut);
    await tenant.expectDepth("jobs", expected);
    return { lastPutSeconds: await allPut, ...neighbour, ...cpu(count) };
  };
  const figures = await bench.inTurns({ share: 1, warmUp: false }, { due: measureMinute });
  const verdicts = [
    judge("Seconds until the last is put", median(figures, "due", "lastPutSeconds"), { atMost: 10 }),
    judge("Meanwhile, another tenant's put to webhook: p99 in ms", median(figures, "due", "p99"), { atMost: 100 }),
  ];
  return { title: `${count.toLocaleString("en-GB")} schedules that are due together`, figures, verdicts };
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../bench.ts";
import { startCpuMeter } from "../measures/cpu-meter.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import type { Processes } from "../pipelines/pipeline.ts";
import { median, type Reading } from "../report/figures.ts";
import { judge } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** A lane lingers for ten seconds after its last message, and vacuum then clears up after the lanes. */
export const REST_MS = 30_000;

export async function idleQueues(bench: Bench): Promise<Result> {
  const queues = bench.sized(10_000);
  const tenant = await bench.freshTenant("signalbox");
  await tenant.addWebhook();
  const route = await tenant.addWatchedQueues(queues);
  // Each queue carries one message first, which shows that its trigger works and leaves it as a used queue is left.
  await measurePutToWebhook(route, { messages: queues });
  await sleep(REST_MS);

  const figures = await bench.inTurns(
    { share: 2, warmUp: false },
    { idle: (seconds) => rest(route.processes, seconds) },
  );
  const verdicts = [judge("% of a core, database included", median(figures, "idle", "corePercent"), { atMost: 2 })];
  return { title: `${queues.toLocaleString("en-GB")} idle queues with triggers`, figures, verdicts };
}

export async function rest(processes: Processes, seconds: number): Promise<Reading> {
  const cpu = startCpuMeter(processes);
  await sleep(seconds * 1000);
  // Microseconds of CPU in each hundred of the clock's are a percentage.
  const { frontCpu, storeCpu } = cpu((seconds * 1e6) / 100);
  return { corePercent: frontCpu + storeCpu, frontPercent: frontCpu, storePercent: storeCpu };
}

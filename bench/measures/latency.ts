import { setTimeout as sleep } from "node:timers/promises";
import { buildRequest, openConnection } from "../load/generator.ts";
import type { Route } from "../pipelines/pipeline.ts";
import { percentile, type Reading } from "../report/figures.ts";

/** Time for the last message to be settled, so that the next finds the pipeline at rest. */
const REST_MS = 5;

/** Calls `time`, which returns milliseconds, one call after another with a rest between. */
export async function sampleLatency(seconds: number, time: () => Promise<number>): Promise<Reading> {
  const samples: number[] = [];
  const deadline = performance.now() + seconds * 1000;
  while (performance.now() < deadline) {
    samples.push(await time());
    await sleep(REST_MS);
  }
  return { p50: percentile(samples, 0.5), p99: percentile(samples, 0.99) };
}

export async function measureWebhookLatency(route: Route, seconds: number): Promise<Reading> {
  using connection = await openConnection(route, buildRequest(route, {}));
  return await sampleLatency(seconds, async () => {
    const start = performance.now();
    await connection.put();
    await route.ledger.settle();
    return route.ledger.lastArrivalAt - start;
  });
}

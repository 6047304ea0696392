import { setTimeout as sleep } from "node:timers/promises";
import { buildRequest, openConnection } from "../load/generator.ts";
import type { Route } from "../pipelines/pipeline.ts";
import { percentile, type Reading } from "../report/figures.ts";

/** Time for the last message to be settled, so that the next finds the pipeline at rest. */
const REST_MS = 5;

/** Live traffic goes on several connections in turn, so that one slow put delays no other. */
const LIVE_RATE = 100;
const LIVE_CONNECTIONS = 16;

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

/**
 * Put to webhook for steady traffic, until `work` has ended and the seconds have passed. Puts are due at fixed times,
 * and each is timed from then. Otherwise a stall of ten seconds would be one slow sample, and p99 would not show it.
 */
export async function measureLiveLatency(
  route: Route,
  seconds: number,
  work?: Promise<unknown>,
  perSecond = LIVE_RATE,
): Promise<Reading> {
  const intervalMs = 1000 / perSecond;
  const { ledger } = route;
  const dueAt = new Map<number, number>();
  const samples: number[] = [];
  let end = Number.POSITIVE_INFINITY;
  const ended = Promise.allSettled([work, sleep(seconds * 1000)]).then(() => (end = performance.now()));
  const start = performance.now();
  const produce = async (_: unknown, turn: number): Promise<void> => {
    using connection = await openConnection(route, buildRequest(route, {}));
    for (let due = start + turn * intervalMs; due < end; due += intervalMs * LIVE_CONNECTIONS) {
      const early = due - performance.now();
      // A timer that rings late is no fault of the server's.
      const from = early > 0 ? await sleep(early).then(() => performance.now()) : due;
      dueAt.set(ledger.issued + 1, from);
      await connection.put();
    }
  };
  ledger.onArrival = (id) => samples.push(ledger.lastArrivalAt - (dueAt.get(id) ?? Number.NaN));
  await Promise.all([work, ended, ...Array.from({ length: LIVE_CONNECTIONS }, produce)]);
  await ledger.settle();
  ledger.onArrival = undefined;
  return { p50: percentile(samples, 0.5), p99: percentile(samples, 0.99), slowest: percentile(samples, 1) };
}

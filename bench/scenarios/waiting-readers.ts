import { EventEmitter, once, setMaxListeners } from "node:events";
import { Signalbox } from "../../client/index.ts";
import type { Bench, Measure } from "../bench.ts";
import { sampleLatency } from "../measures/latency.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const QUEUE = "orders";
const PATIENCE_MS = 30_000;

export async function waitingReaders(bench: Bench): Promise<Result> {
  const count = bench.sized(1000);
  const many = `${count.toLocaleString("en-GB")} readers`;
  const contenders = { "one reader": await startReaders(bench, 1), [many]: await startReaders(bench, count) };
  const figures = await bench.inTurns({ share: 0.4 }, contenders);
  const verdicts = judgeRatios(figures, many, "p50", { "one reader": { atMost: 2 } });
  return { title: "Waiting readers: from send to handler through the SDK, one message at a time", figures, verdicts };
}

async function startReaders(bench: Bench, count: number): Promise<Measure> {
  const tenant = await bench.freshTenant(`readers-${count}`);
  await tenant.addQueue(QUEUE);
  const client = new Signalbox({ url: tenant.installation.url, token: tenant.token });
  const [handled, stop] = [new EventEmitter(), new AbortController()];
  setMaxListeners(0, stop.signal);
  const consume = (): Promise<void> =>
    client.consume(QUEUE, () => void handled.emit("message"), { signal: stop.signal });
  const readers = Promise.all(Array.from({ length: count }, consume));
  bench.resources.defer(async () => {
    stop.abort();
    await readers;
  });
  return (seconds) =>
    sampleLatency(seconds, async () => {
      const start = performance.now();
      const arrival = once(handled, "message", { signal: AbortSignal.timeout(PATIENCE_MS) });
      const [end] = await Promise.all([arrival.then(() => performance.now()), client.send(QUEUE, "order")]);
      return end - start;
    });
}

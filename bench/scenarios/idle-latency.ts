import type { Bench } from "../bench.ts";
import { measureWebhookLatency } from "../measures/latency.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const BOUNDS = { rabbitmq: { atMost: 1.25 }, "pg-boss": { atMost: 1 }, "graphile-worker": { atMost: 1 } };

export async function idleLatency(bench: Bench): Promise<Result> {
  const figures = await bench.compare(
    ["signalbox", "relay", "rabbitmq", "bullmq", "pg-boss", "graphile-worker"],
    { share: 0.4 },
    async (pipeline, seconds) => measureWebhookLatency(await pipeline.use("deliver"), seconds),
  );
  const verdicts = [
    ...judgeRatios(figures, "signalbox", "p50", { relay: { atMost: 4 }, ...BOUNDS }),
    ...judgeRatios(figures, "signalbox", "p99", BOUNDS),
  ];
  return { title: "Idle latency: put to webhook, one message at a time", figures, verdicts };
}

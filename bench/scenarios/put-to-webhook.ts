import type { Bench } from "../bench.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

export async function putToWebhook(bench: Bench): Promise<Result> {
  const figures = await bench.compare(
    ["signalbox", "relay", "rabbitmq", "bullmq", "pg-boss-grouped", "pg-boss", "graphile-worker"],
    { share: 1 },
    async (pipeline, seconds) => measurePutToWebhook(await pipeline.use("deliver"), { seconds }),
  );
  const verdicts = judgeRatios(figures, "signalbox", "rate", {
    relay: { atLeast: 0.3 },
    rabbitmq: { atLeast: 1.3 },
    bullmq: { atLeast: 2 },
    "pg-boss-grouped": { atLeast: 2 },
    "pg-boss": { atLeast: 6 },
    "graphile-worker": { atLeast: 6 },
  });
  return { title: "Put to webhook: 1 KB, 64 connections", figures, verdicts };
}

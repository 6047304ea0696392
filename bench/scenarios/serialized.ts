import type { Bench } from "../bench.ts";
import { BATCH_SIZE } from "../load/generator.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import type { Pipeline } from "../pipelines/pipeline.ts";
import type { Reading } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const MESSAGES_PER_SECOND = 800;
const PEERS = ["rabbitmq", "bullmq", "pg-boss", "graphile-worker"] as const;

export async function serialized(bench: Bench): Promise<Result> {
  const figures = await bench.compare(["signalbox", ...PEERS], { share: 0.2 }, deliverInOrder);
  const bounds = Object.fromEntries(PEERS.map((peer) => [peer, { atLeast: 1 }]));
  const verdicts = judgeRatios(figures, "signalbox", "rate", bounds);
  return { title: "Serialized: one webhook at a time, with a commit after each", figures, verdicts };
}

async function deliverInOrder(pipeline: Pipeline, seconds: number): Promise<Reading> {
  const route = await pipeline.use("serialized");
  const { ledger } = route;
  const messages = Math.ceil((seconds * MESSAGES_PER_SECOND) / BATCH_SIZE) * BATCH_SIZE;
  ledger.firstArrivalAt = 0;
  const reading = await measurePutToWebhook(route, { messages, batch: true, connections: 1 });
  // From the first webhook, so that a peer that polls is not charged for its first wait.
  return { ...reading, rate: ((messages - 1) * 1000) / (ledger.lastArrivalAt - ledger.firstArrivalAt) };
}

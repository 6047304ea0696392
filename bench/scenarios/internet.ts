import type { Bench } from "../bench.ts";
import { CUSTOMERS } from "../load/endpoints.ts";
import { measureLiveLatency } from "../measures/latency.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import { judgeAgainstBest } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const PEERS = ["rabbitmq", "pg-boss-grouped", "bullmq"] as const;
const MESSAGES_PER_SECOND = 6000;
/** Latency is measured at a rate that every pipeline manages. */
const STEADY_RATE = 1000;

export async function internet(bench: Bench): Promise<Result> {
  // One at a time, since each pipeline keeps about 8,000 of this process's sockets open.
  const peer = PEERS.find((name) => bench.settings.pipeline.includes(name)) ?? "rabbitmq";
  const figures = await bench.compare(["signalbox", peer], { share: 1 }, async (pipeline, seconds) => {
    const route = await pipeline.use("internet");
    const flatOut = await measurePutToWebhook(route, { messages: seconds * MESSAGES_PER_SECOND });
    const { p50, p99 } = await measureLiveLatency(route, seconds / 2, undefined, STEADY_RATE);
    return { ...flatOut, p50, p99 };
  });
  return {
    title: `${CUSTOMERS.toLocaleString("en-GB")} HTTPS endpoints that take 50 to 200 ms, of which 2% are down`,
    figures,
    verdicts: [judgeAgainstBest(figures, "rate", { atLeast: 1.5 }), judgeAgainstBest(figures, "p99", { atMost: 1 })],
  };
}

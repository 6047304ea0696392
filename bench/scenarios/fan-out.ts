import type { Bench } from "../bench.ts";
import { FAN_OUT } from "../load/endpoints.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import { judgeAgainstBest } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** A number and not a time, since puts are much quicker than their webhooks. */
const MESSAGES_PER_SECOND = 2000;
const TITLES = { copies: "each with a stored copy", calls: "from one stored message" };

export async function fanOut(bench: Bench, mode: keyof typeof TITLES): Promise<Result> {
  const figures = await bench.compare(
    ["signalbox", "relay", "rabbitmq", "bullmq", "pg-boss-grouped"],
    { share: 1 },
    async (pipeline, seconds) =>
      measurePutToWebhook(await pipeline.use(mode), { messages: Math.ceil(seconds * MESSAGES_PER_SECOND) }),
  );
  const title = `Each message to ${FAN_OUT} endpoints, ${TITLES[mode]}, counted in webhooks`;
  return { title, figures, verdicts: [judgeAgainstBest(figures, "rate", { atLeast: 1.5 })] };
}

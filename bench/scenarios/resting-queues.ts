import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../bench.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import type { Reading } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** A lane lingers for ten seconds after its last message. */
const REST_MS = 12_000;

export async function restingQueues(bench: Bench): Promise<Result> {
  const messages = bench.sized(10_000);
  const name = `${messages.toLocaleString("en-GB")} resting queues`;
  const tenant = await bench.freshTenant("signalbox");
  await tenant.addWebhook();
  const resting = await tenant.addWatchedQueues(messages);
  const plain = await tenant.addWatchedQueue("orders");

  /** The rest comes after, so that lanes that wind down slow no other turn. */
  async function oneToEach(): Promise<Reading> {
    const reading = await measurePutToWebhook(resting, { messages });
    await sleep(REST_MS);
    return reading;
  }

  const figures = await bench.inTurns(
    { share: 0.5 },
    { plain: (seconds) => measurePutToWebhook(plain, { seconds }), [name]: oneToEach },
  );
  const verdicts = judgeRatios(figures, name, "rate", { plain: { atLeast: 0.8 } });
  return { title: `One message to each of ${name}`, figures, verdicts };
}

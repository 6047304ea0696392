import { Signalbox } from "../../client/index.ts";
import type { Bench } from "../bench.ts";
import { digits } from "../load/generator.ts";
import { ID_SLOT, KILOBYTE, MATCHING_TOTAL, orderOf } from "../load/order.ts";
import { measureRate } from "../measures/rates.ts";
import type { Pipeline } from "../pipelines/pipeline.ts";
import type { Reading } from "../report/figures.ts";
import { judgeAgainstBest } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** Calls of `send` that are under way at once. The SDK joins them into requests. */
const SENDERS = 500;

export async function batched(bench: Bench): Promise<Result> {
  const figures = await bench.compare(
    ["signalbox", "relay", "rabbitmq", "bullmq", "pg-boss", "graphile-worker"],
    { share: 0.6 },
    sendAll,
  );
  const verdicts = [judgeAgainstBest(figures, "rate", { atLeast: 2 })];
  return { title: "SDK sends to webhooks of 100 messages: 1 KB, counted in messages", figures, verdicts };
}

/** From the first send to the last webhook. A peer's front has Signalbox's routes, so the same SDK sends to it. */
async function sendAll(pipeline: Pipeline, seconds: number): Promise<Reading> {
  const { port, token, queue, ledger, processes } = await pipeline.use("batched");
  const client = new Signalbox({ url: `http://127.0.0.1:${port}`, token });
  const [before, after] = orderOf(KILOBYTE, MATCHING_TOTAL).split(ID_SLOT);
  const [deadline, issued] = [performance.now() + seconds * 1000, ledger.issued];
  const send = async (): Promise<void> => {
    while (performance.now() < deadline) {
      const order = `${before}${digits(ledger.issue(), ID_SLOT)}${after}`;
      await client.send(queue, order, { contentType: "application/json" });
    }
  };
  return await measureRate(processes, async () => {
    await Promise.all(Array.from({ length: SENDERS }, send));
    await ledger.settle();
    return ledger.issued - issued;
  }).finally(() => client.close());
}

import { Signalbox } from "../../client/index.ts";
import type { Bench } from "../bench.ts";
import { generate } from "../load/generator.ts";
import { readOrderId } from "../load/order.ts";
import { measureRate } from "../measures/rates.ts";
import type { Pipeline } from "../pipelines/pipeline.ts";
import type { Reading } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const MESSAGES_PER_SECOND = 8000;
const READERS = 8;
const MAX = 100;

export async function receiveAndAck(bench: Bench): Promise<Result> {
  const figures = await bench.compare(["signalbox", "pg-boss"], { share: 0.4 }, readBacklog);
  const verdicts = judgeRatios(figures, "signalbox", "rate", { "pg-boss": { atLeast: 1 } });
  return { title: `Receive and ack through the SDK: ${READERS} readers, ${MAX} at a time`, figures, verdicts };
}

/** The peer's front has Signalbox's routes, so the same SDK reads from both. */
async function readBacklog(pipeline: Pipeline, seconds: number): Promise<Reading> {
  const route = await pipeline.use("readers");
  const { queue, ledger } = route;
  const client = new Signalbox({ url: `http://127.0.0.1:${route.port}`, token: route.token });
  const backlog = await generate(route, { messages: seconds * MESSAGES_PER_SECOND, batch: true });

  const read = async (): Promise<void> => {
    for (;;) {
      const messages = await client.receive(queue, { max: MAX, waitSeconds: 0 });
      if (messages.length === 0) return;
      const receipts = messages.map(({ receipt }) => receipt);
      await client.ack(queue, receipts);
      for (const { body } of messages) ledger.arrive(readOrderId(Buffer.from(body ?? "")));
    }
  };
  return await measureRate(route.processes, async () => {
    await Promise.all(Array.from({ length: READERS }, read));
    if (ledger.waiting > 0) throw new Error(`Lost ${ledger.waiting} messages: every reader found the queue empty.`);
    await ledger.settle();
    return backlog;
  });
}

import { Signalbox } from "../../client/index.ts";
import type { Bench } from "../bench.ts";
import { BATCH_SIZE, digits } from "../load/generator.ts";
import { ID_SLOT, KILOBYTE, MATCHING_TOTAL, orderOf } from "../load/order.ts";
import { measureRate } from "../measures/rates.ts";
import { WEBHOOK } from "../pipelines/tenant.ts";
import type { Reading } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** Calls of `send` that are under way at once. The SDK joins them into requests. */
const SENDERS = 500;

export async function batched(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  const { ledger } = await tenant.addWebhook();
  await tenant.addRule("batched", "json.total > 100", { batch: { max: BATCH_SIZE, waitSeconds: 0.1 } });
  const client = new Signalbox({ url: tenant.installation.url, token: tenant.token });
  bench.resources.defer(() => client.close());
  const [before, after] = orderOf(KILOBYTE, MATCHING_TOTAL).split(ID_SLOT);

  /** From the first send to the last webhook. */
  async function through(rule: string): Promise<(seconds: number) => Promise<Reading>> {
    const { queue, processes } = await tenant.addWatchedQueue(`for-${rule}`, { trigger: { rules: [rule] } });
    return (seconds) =>
      measureRate(processes, async () => {
        const [deadline, issued] = [performance.now() + seconds * 1000, ledger.issued];
        const send = async (): Promise<void> => {
          while (performance.now() < deadline) {
            const order = `${before}${digits(ledger.issue(), ID_SLOT)}${after}`;
            await client.send(queue, order, { contentType: "application/json" });
          }
        };
        await Promise.all(Array.from({ length: SENDERS }, send));
        await ledger.settle();
        return ledger.issued - issued;
      });
  }

  const figures = await bench.inTurns(
    { share: 0.6 },
    { "single webhooks": await through(WEBHOOK), "batches of 100": await through("batched") },
  );
  const verdicts = judgeRatios(figures, "batches of 100", "rate", { "single webhooks": { atLeast: 1.25 } });
  return { title: "SDK sends to batched webhooks: 1 KB, in messages", figures, verdicts };
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../bench.ts";
import { User, until } from "../features/user.ts";
import { KILOBYTE, MATCHING_TOTAL, orderOf } from "../load/order.ts";
import { judge, judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const TTL_SECONDS = 2;
/** At this overload the wait in the queue reaches the time to live after six seconds. */
const OVERLOAD = 1.5;
const TICK_MS = 50;

/** What counts is what the queue consumed: a message that is delivered and also dead-lettered gains nobody anything. */
export async function expiringOverload(bench: Bench): Promise<Result> {
  const { seconds } = bench.settings;
  const user = new User(await bench.freshTenant("signalbox"));
  const receiver = await user.tenant.addWebhook();
  let calls = 0;
  receiver.onCall = () => calls++;
  await user.tenant.addWatchedQueue("orders", { trigger: { serialized: true } });
  const queue = (): ReturnType<typeof user.api.queues.get.query> => user.api.queues.get.query({ name: "orders" });
  const body = orderOf(KILOBYTE, MATCHING_TOTAL);
  let offered = 0;
  const put = async (count: number, ttlSeconds?: number): Promise<void> => {
    offered += count;
    const message = { body, contentType: "application/json", ttlSeconds };
    await user.putAll("orders", Array(count).fill(message));
  };

  /** Calls `offer` over and over, and gives the rate at which messages are consumed meanwhile. */
  const consumedWhile = async (length: number, offer: () => Promise<unknown>): Promise<number> => {
    const [before, start] = [(await queue()).totals.consumed, performance.now()];
    while (performance.now() - start < length * 1000) await Promise.all([offer(), sleep(TICK_MS)]);
    return (((await queue()).totals.consumed - before) * 1000) / (performance.now() - start);
  };
  const keepBusy = async (): Promise<unknown> => offered - calls < 200 && put(200);
  await consumedWhile(seconds, keepBusy);
  const managed = await consumedWhile(seconds, keepBusy);

  const [since, offeredBefore] = [performance.now(), offered];
  const due = (): number => offeredBefore + (managed * OVERLOAD * (performance.now() - since)) / 1000;
  const overload = (): Promise<void> => put(Math.max(0, Math.floor(due() - offered)), TTL_SECONDS);
  await consumedWhile(seconds * 2, overload);
  const overloaded = [];
  for (let round = 0; round < bench.settings.rounds; round++)
    overloaded.push({ rate: await consumedWhile(seconds * 0.8, overload) });
  await until("the queue to empty", async () => (await queue()).depth === 0);

  const { consumed, deadLettered } = (await queue()).totals;
  if (consumed + deadLettered !== offered)
    throw new Error(`${offered} messages were put, but ${consumed} were consumed and ${deadLettered} dead-lettered.`);
  const figures = { "with no time to live": [{ rate: managed }], overloaded };
  return {
    title: `A serialized trigger that is offered ${OVERLOAD} × what it manages, with a time to live of ${TTL_SECONDS} s`,
    figures,
    verdicts: [
      ...judgeRatios(figures, "overloaded", "rate", { "with no time to live": { atLeast: 0.7 } }),
      judge("Messages that were delivered and not consumed", calls - consumed, { atMost: 0 }),
    ],
  };
}

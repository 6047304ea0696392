import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../bench.ts";
import { generate } from "../load/generator.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import { againstPlain } from "./against-plain.ts";
import type { Result } from "./scenario.ts";

const FILL_STEP = 100_000;

/** The depth is made of small orders that no rule matches, which stay in the queue ahead of those measured. */
export function deepQueue(bench: Bench): Promise<Result> {
  const depth = bench.sized(1_000_000);
  return againstPlain(bench, `depth ${depth.toLocaleString("en-GB")}`, async (tenant) => {
    const route = await tenant.addWatchedQueue("orders");
    let filled = 0;
    while (filled < depth) {
      const messages = Math.min(FILL_STEP, depth - filled);
      filled += await generate({ ...route, ledger: undefined }, { messages, batch: true, bytes: 100, total: 1 });
      // When a message put behind them arrives, the trigger has passed over them all.
      await measurePutToWebhook(route, { messages: 1, connections: 1 });
    }
    // That last message leaves the queue a moment after it arrives.
    await sleep(1000);
    await tenant.expectDepth(route.queue, filled);
    return route;
  });
}

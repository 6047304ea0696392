import type { Bench } from "../bench.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import { median } from "../report/figures.ts";
import { judge } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const DELAY_MS = 100;
const RATE = 5000;

export async function slowEndpoint(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  await tenant.addWebhook({ delayMs: DELAY_MS });
  const route = await tenant.addWatchedQueue("orders");
  const figures = await bench.inTurns(
    { share: 1 },
    { signalbox: (seconds) => measurePutToWebhook(route, { messages: seconds * RATE }) },
  );
  const verdicts = [judge("Messages/s", median(figures, "signalbox", "rate"), { atLeast: RATE })];
  return { title: `One endpoint that takes ${DELAY_MS} ms, with no limit set`, figures, verdicts };
}

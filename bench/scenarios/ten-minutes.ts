import type { Bench } from "../bench.ts";
import { residentMegabytes } from "../machine/process-usage.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import type { Figures } from "../report/figures.ts";
import { judge, judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const MINUTES = 10;
const RETENTION_SECONDS = 60;
/** Nothing is old enough to delete in the first, and retention starts at some time in the second. */
const LEAD_IN = ["before retention", "as retention starts"];

export async function tenMinutes(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  await tenant.addWebhook();
  const route = await tenant.addWatchedQueue("orders", { queue: { retentionSeconds: RETENTION_SECONDS } });
  await measurePutToWebhook(route, { seconds: bench.sized(5) });

  let peak = 0;
  const readMemory = (): number => {
    const megabytes = residentMegabytes(route.processes.front);
    peak = Math.max(peak, megabytes);
    return megabytes;
  };
  using _sampler = setInterval(readMemory, 1000);
  const figures: Figures = {};
  for (const minute of [...LEAD_IN, ...Array.from({ length: MINUTES }, (_, index) => `minute ${index + 1}`)]) {
    console.error(`  ${minute}`);
    const reading = await measurePutToWebhook(route, { seconds: bench.sized(60) });
    figures[minute] = [{ ...reading, residentMegabytes: readMemory() }];
  }

  const last = `minute ${MINUTES}`;
  const verdicts = [
    ...judgeRatios(figures, last, "rate", { "minute 1": { atLeast: 0.9 } }),
    ...judgeRatios(figures, last, "residentMegabytes", { "minute 1": { atMost: 1.2 } }),
    judge("Server memory at its peak, MB", peak, { atMost: 500 }),
  ];
  return { title: `Ten minutes of put to webhook, with a retention of ${RETENTION_SECONDS} s`, figures, verdicts };
}

import type { Bench, Measure } from "../bench.ts";
import { KILOBYTE } from "../load/order.ts";
import { residentMegabytes } from "../machine/process-usage.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import type { Result } from "./scenario.ts";

const MEBIBYTE = KILOBYTE * KILOBYTE;
const SIZES = {
  "100 B": 100,
  "1 KB": KILOBYTE,
  "10 KB": 10 * KILOBYTE,
  "100 KB": 100 * KILOBYTE,
  "1 MiB": MEBIBYTE,
  "4 MiB": 4 * MEBIBYTE,
};
const MOST_IN_FLIGHT = 16 * MEBIBYTE;

export async function bodySizes(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  await tenant.addWebhook();
  const route = await tenant.addWatchedQueue("orders");
  const measure =
    (bytes: number): Measure =>
    async (seconds) => {
      const connections = Math.min(64, Math.floor(MOST_IN_FLIGHT / bytes));
      const reading = await measurePutToWebhook(route, { seconds, bytes, connections });
      const megabytesPerSecond = (reading.rate * bytes) / 1e6;
      return { ...reading, megabytesPerSecond, residentMegabytes: residentMegabytes(route.processes.front) };
    };
  const contenders = Object.fromEntries(Object.entries(SIZES).map(([name, bytes]) => [name, measure(bytes)]));
  const figures = await bench.inTurns({ share: 0.15 }, contenders);
  return { title: "Put to webhook by body size, with at most 16 MiB of puts in flight", figures, verdicts: [] };
}

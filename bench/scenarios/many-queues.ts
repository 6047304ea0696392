import type { Bench } from "../bench.ts";
import { againstPlain } from "./against-plain.ts";
import type { Result } from "./scenario.ts";

export function manyQueues(bench: Bench): Promise<Result> {
  const queues = bench.sized(1000);
  const name = `${queues.toLocaleString("en-GB")} busy queues`;
  return againstPlain(bench, name, (tenant) => tenant.addWatchedQueues(queues), 0.8);
}

import type { Bench } from "../bench.ts";
import { againstPlain } from "./against-plain.ts";
import type { Result } from "./scenario.ts";

export function manyQueues(bench: Bench): Promise<Result> {
  const queues = bench.sized(1000);
  return againstPlain(bench, `${queues.toLocaleString("en-GB")} busy queues`, (tenant) =>
    tenant.addWatchedQueues(queues),
  );
}

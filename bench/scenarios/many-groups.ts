import type { Bench } from "../bench.ts";
import { SPREAD_SLOT } from "../load/generator.ts";
import { againstPlain } from "./against-plain.ts";
import type { Result } from "./scenario.ts";

export function manyGroups(bench: Bench): Promise<Result> {
  const groups = bench.sized(10_000);
  return againstPlain(bench, `${groups.toLocaleString("en-GB")} groups`, async (tenant) => ({
    ...(await tenant.addWatchedQueue("orders")),
    query: `?group=customer-${SPREAD_SLOT}`,
    spread: groups,
  }));
}

import type { Bench } from "../bench.ts";
import { WEBHOOK } from "../pipelines/tenant.ts";
import { againstPlain } from "./against-plain.ts";
import type { Result } from "./scenario.ts";

const RULES = 50;

export function manyRules(bench: Bench): Promise<Result> {
  return againstPlain(bench, `${RULES} rules, of which the last matches`, async (tenant) => {
    const misses = Array.from({ length: RULES - 1 }, (_, index) => `over-${index}`);
    for (const [index, name] of misses.entries()) await tenant.addRule(name, `json.total > ${1000 + index}`);
    return await tenant.addWatchedQueue("orders", { trigger: { rules: [...misses, WEBHOOK] } });
  });
}

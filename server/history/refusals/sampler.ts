import { LRUCache } from "lru-cache";
import { Debt } from "../../platform/debt.ts";

/** Enough for a provider's burst of events at a source whose secret is wrong. */
const BURST = 250;
const REFILL_MS = 1000;
/** Variants beyond this many share one allowance, so that a flood gains nothing by varying its address. */
const MAX_VARIANTS = 8;
const OTHER_VARIANTS = "";

/**
 * Decides which refusals are kept, and which only counted. Requests that are alike get a burst, and then one a second.
 * A group is one sender, object and code. Its variants differ in their address, or in the missing name that they give.
 */
export class Sampler {
  readonly #groups = new LRUCache<string, Map<string, Debt>>({ max: 5000 });

  admits(group: string, variant: string, now: number): boolean {
    const variants = this.#groups.get(group) ?? new Map<string, Debt>();
    if (variants.size === 0) this.#groups.set(group, variants);
    if (!variants.has(variant)) for (const [name, debt] of variants) if (debt.owedMs(now) === 0) variants.delete(name);
    const key = variants.has(variant) || variants.size < MAX_VARIANTS ? variant : OTHER_VARIANTS;
    const debt = variants.get(key) ?? new Debt();
    if (debt.owedMs(now) + REFILL_MS > BURST * REFILL_MS) return false;
    debt.add(REFILL_MS, now);
    variants.set(key, debt);
    return true;
  }
}

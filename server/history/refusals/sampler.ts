import { LRUCache } from "lru-cache";

/** Enough for a provider's burst of events at a source whose secret is wrong. */
const BURST = 250;
const REFILL_MS = 1000;
/** Further variants share one allowance, so that a flood gains nothing by varying its address. */
const MAX_VARIANTS = 8;
const OTHER_VARIANTS = "";

/**
 * Decides which refusals are kept, and which only counted. Requests that are alike get a burst, and then one a second.
 * A group is one sender, object and code. Its variants differ in their address, or in the missing name that they give.
 */
export class Sampler {
  /** For each variant, when its allowance will be whole again. */
  readonly #groups = new LRUCache<string, Map<string, number>>({ max: 5000 });

  admits(group: string, variant: string, now: number): boolean {
    const variants = this.#groups.get(group) ?? new Map<string, number>();
    if (variants.size === 0) this.#groups.set(group, variants);
    if (!variants.has(variant)) for (const [name, wholeAt] of variants) if (wholeAt <= now) variants.delete(name);
    const key = variants.has(variant) || variants.size < MAX_VARIANTS ? variant : OTHER_VARIANTS;
    const wholeAt = Math.max(now, variants.get(key) ?? 0) + REFILL_MS;
    if (wholeAt - now > BURST * REFILL_MS) return false;
    variants.set(key, wholeAt);
    return true;
  }
}

import { LRUCache } from "lru-cache";

/** Enough to search a page of small messages without the cost of copying them to a thread, or of starting one. */
const BURST_MS = 20;
/** Each millisecond is earned back in this many, so a tenant holds up at most one in 200 of others' requests. */
const EARNED_IN = 200;

/** How long each tenant may still use the event loop for work that could also run in a thread. */
export class LoopAllowance {
  /** When all that a tenant has spent will have been earned back. */
  readonly #repaidAt = new LRUCache<number, number>({ max: 10_000 });

  remains(tenantId: number): boolean {
    return (this.#repaidAt.get(tenantId) ?? 0) - performance.now() < BURST_MS * EARNED_IN;
  }

  spendOn<T>(tenantId: number, work: () => T): T {
    const began = performance.now();
    const result = work();
    const owed = (performance.now() - began) * EARNED_IN;
    this.#repaidAt.set(tenantId, Math.max(began, this.#repaidAt.get(tenantId) ?? 0) + owed);
    return result;
  }
}

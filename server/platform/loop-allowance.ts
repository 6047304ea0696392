import { LRUCache } from "lru-cache";

/** Work this short delays nobody noticeably, so on average it is free. */
const FREE_MS = 0.5;
/** Room for code that is not yet optimised, and for a garbage collection. */
const BURST_MS = 30;
/** Each millisecond beyond that is earned back in this many, so it holds up at most one in 200 of others' requests. */
const EARNED_IN = 200;

/** Not the clock, which on a busy machine also counts the time that other programs had. */
function processorMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** How long each tenant may still use the event loop for work that could also run in a thread. */
export class LoopAllowance {
  /** When all that a tenant has spent will have been earned back. */
  readonly #repaidAt = new LRUCache<number, number>({ max: 10_000 });

  remains(tenantId: number): boolean {
    return (this.#repaidAt.get(tenantId) ?? 0) - performance.now() < BURST_MS * EARNED_IN;
  }

  spendOn<T>(tenantId: number, work: () => T): T {
    const began = processorMs();
    const result = work();
    const owed = (processorMs() - began - FREE_MS) * EARNED_IN;
    this.#repaidAt.set(tenantId, Math.max(performance.now(), this.#repaidAt.get(tenantId) ?? 0) + owed);
    return result;
  }
}

import { LRUCache } from "lru-cache";
import { Debt } from "./debt.ts";

/** Work this short delays nobody noticeably, so on average it is free. */
const FREE_MS = 0.5;
/** Room for code that is not yet optimised, and for a garbage collection. */
const BURST_MS = 30;
/**
 * Each millisecond beyond `FREE_MS` takes this many to earn back, so a tenant delays at most 1 in 200 other requests.
 */
const EARNED_IN = 200;

/** This thread's processor time. Elapsed time would also count what other programs used on a busy machine. */
function processorMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** How long each tenant may still use the event loop for work that could also run in a thread. */
export class LoopAllowance {
  readonly #debts = new LRUCache<number, Debt>({ max: 10_000 });

  remains(tenantId: number): boolean {
    return (this.#debts.get(tenantId)?.owedMs(performance.now()) ?? 0) < BURST_MS * EARNED_IN;
  }

  spendOn<T>(tenantId: number, work: () => T): T {
    const began = processorMs();
    const result = work();
    const debt = this.#debts.get(tenantId) ?? new Debt();
    debt.add((processorMs() - began - FREE_MS) * EARNED_IN, performance.now());
    this.#debts.set(tenantId, debt);
    return result;
  }
}

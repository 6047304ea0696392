import { READERS } from "../messages/delivery.ts";
import type { Engine } from "../messages/engine.ts";
import type { QueueState } from "../messages/queue-state.ts";

/** A notice can be lost, so a receive that waits looks again this often. */
const LOOK_AGAIN_MS = 2000;

export interface Waiter {
  readonly until: number;
  /** Something may have become ready since the last look began. */
  signalled: boolean;
  wake?: () => void;
}

/** The receives that wait in this process. */
export class Waiters {
  readonly #engine: Engine;
  readonly #byQueue = new Map<number, Set<Waiter>>();

  constructor(engine: Engine) {
    this.#engine = engine;
    const { committer, notices, processId, stopping } = engine;
    committer.observe(({ id, ready, waiters }) => {
      if (ready[READERS] === 0) return;
      const elsewhere = Object.keys(waiters).some((process) => Number(process) !== processId);
      if (elsewhere || this.#byQueue.has(id)) notices.publish("readable", [id], elsewhere ? "everywhere" : "here");
    });
    notices.on("readable", (ids) => this.#signal(ids));
    stopping.addEventListener("abort", () => this.#signal([...this.#byQueue.keys()]));
  }

  /** Join before looking, so that nothing is missed between the look and the wait. */
  join(queueId: number, waiter: Waiter): void {
    this.#byQueue.set(queueId, (this.#byQueue.get(queueId) ?? new Set()).add(waiter));
  }

  leave(queueId: number, waiter: Waiter): void {
    const waiters = this.#byQueue.get(queueId);
    if (waiters?.delete(waiter) && waiters.size === 0) this.#byQueue.delete(queueId);
  }

  /** Writes in the queue's state until when this process has a receive waiting, leaving out one that is ending. */
  declare(state: QueueState, now: number, ending?: Waiter): void {
    let until = 0;
    for (const waiter of this.#byQueue.get(state.id) ?? [])
      if (waiter !== ending) until = Math.max(until, waiter.until);
    const all = Object.entries({ ...state.waiters, [this.#engine.processId]: until });
    state.waiters = Object.fromEntries(all.filter(([, time]) => time > now));
  }

  async wait(waiter: Waiter, gone: AbortSignal | undefined): Promise<void> {
    if (waiter.signalled || gone?.aborted) return;
    const { clock } = this.#engine;
    const { promise, resolve } = Promise.withResolvers<void>();
    const wake = (): void => resolve();
    const cancel = clock.after(Math.min(LOOK_AGAIN_MS, waiter.until - clock.now()), wake);
    waiter.wake = wake;
    gone?.addEventListener("abort", wake);
    await promise;
    gone?.removeEventListener("abort", wake);
    cancel();
  }

  #signal(queueIds: number[]): void {
    for (const id of queueIds) {
      for (const waiter of this.#byQueue.get(id) ?? []) {
        waiter.signalled = true;
        waiter.wake?.();
      }
    }
  }
}

import type { Cancel } from "../../platform/clock.ts";
import type { Ledger, StateKey } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { Engine } from "../engine.ts";
import { READERS } from "../messages/delivery.ts";
import { isReadable } from "../messages/queue-state.ts";

/** A notice can be lost, so one of a queue's waiting receives looks again this often. */
const LOOK_AGAIN_MS = 2000;

export interface Waiter {
  readonly tenantId: number;
  readonly until: number;
  readonly max: number;
}

/** One queue's receives. */
interface Line {
  tenantId: number;
  /** Each waiter, with true if it must look again whatever the others do. */
  waiters: Map<Waiter, boolean>;
  /** How to wake those that are not looking now, the longest asleep first. */
  asleep: Map<Waiter, () => void>;
  /** A signal came while no waiter was asleep. Their looks may have begun before it, so one of them must look again. */
  unheeded: boolean;
  cancelLook: Cancel;
}

function wakeAll({ waiters, asleep }: Line): void {
  for (const waiter of waiters.keys()) waiters.set(waiter, true);
  for (const wake of asleep.values()) wake();
}

/**
 * The receives that wait in this process. Only enough are woken to take what is ready. If they leave some behind,
 * their commit shows that, and wakes more.
 */
export class Waiters {
  readonly #engine: Engine;
  readonly #lines = new Map<number, Line>();

  constructor(engine: Engine) {
    this.#engine = engine;
    const { committer, notices, processId, stopping } = engine;
    committer.observe((state) => {
      if (!isReadable(state)) return;
      const { id, waiters } = state;
      const elsewhere = Object.keys(waiters).some((process) => Number(process) !== processId);
      if (elsewhere || this.#lines.has(id)) notices.publish("readable", [id], elsewhere ? "everywhere" : "here");
    });
    notices.on("readable", (ids) => {
      for (const id of ids) this.#signal(id, committer.lastSeen(id)?.ready[READERS] || 1);
    });
    // A receive may now be refused, or lead to another queue.
    notices.on("settings", (tenantIds) => {
      for (const line of this.#lines.values()) if (tenantIds.includes(line.tenantId)) wakeAll(line);
    });
    stopping.addEventListener("abort", () => {
      for (const line of this.#lines.values()) wakeAll(line);
    });
  }

  /** Join before each look, so that nothing is missed between the look and the wait. */
  join(queueId: number, waiter: Waiter): void {
    const line = this.#lines.get(queueId) ?? {
      tenantId: waiter.tenantId,
      waiters: new Map(),
      asleep: new Map(),
      unheeded: false,
      cancelLook: this.#lookLater(queueId),
    };
    line.waiters.set(waiter, false);
    this.#lines.set(queueId, line);
  }

  /** Removes a waiter, after the commit of its last look. */
  leave(queueId: number, waiter: Waiter): void {
    const line = this.#lines.get(queueId);
    if (!line?.waiters.delete(waiter) || line.waiters.size > 0) return;
    line.cancelLook();
    this.#lines.delete(queueId);
  }

  /**
   * Removes a waiter that makes no last look. It may have been woken for a message, so another is woken in its place.
   */
  withdraw(queueId: number, waiter: Waiter): void {
    if (!this.#lines.get(queueId)?.waiters.has(waiter)) return;
    this.leave(queueId, waiter);
    this.#signal(queueId, 1);
  }

  /** Writes in the queue's state until when this process has a receive waiting, leaving out one that is ending. */
  declare(ledger: Ledger, queue: StateKey, ending?: Waiter): void {
    const state = planOf(ledger).edit(queue);
    let until = 0;
    for (const waiter of this.#lines.get(state.id)?.waiters.keys() ?? [])
      if (waiter !== ending) until = Math.max(until, waiter.until);
    const all = Object.entries({ ...state.waiters, [this.#engine.processId]: until });
    state.waiters = Object.fromEntries(all.filter(([, time]) => time > ledger.now));
  }

  /** Waits until it is worth looking at the queue again. The waiter must have joined. */
  async wait(queueId: number, waiter: Waiter, gone: AbortSignal | undefined): Promise<void> {
    const { clock } = this.#engine;
    const line = this.#lines.get(queueId) as Line;
    const { unheeded } = line;
    line.unheeded = false;
    if (unheeded || line.waiters.get(waiter) || gone?.aborted) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const wake = (): void => {
      line.asleep.delete(waiter);
      resolve();
    };
    line.asleep.set(waiter, wake);
    const cancel = clock.after(waiter.until - clock.now(), wake);
    gone?.addEventListener("abort", wake);
    await promise;
    gone?.removeEventListener("abort", wake);
    cancel();
  }

  #lookLater(queueId: number): Cancel {
    return this.#engine.clock.after(LOOK_AGAIN_MS, () => {
      (this.#lines.get(queueId) as Line).cancelLook = this.#lookLater(queueId);
      this.#signal(queueId, 1);
    });
  }

  #signal(queueId: number, messages: number): void {
    const line = this.#lines.get(queueId);
    if (!line) return;
    line.unheeded = line.asleep.size === 0;
    let left = messages;
    for (const [{ max }, wake] of line.asleep) {
      wake();
      left -= max;
      if (left <= 0) return;
    }
  }
}

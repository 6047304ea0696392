import type { Cancel, Clock } from "../server/platform/clock.ts";

/** Stands still until a test moves it. */
export class TestClock implements Clock {
  #now = Date.now();
  readonly #timers = new Set<{ at: number; callback: () => void }>();

  now(): number {
    return this.#now;
  }

  after(milliseconds: number, callback: () => void): Cancel {
    const timer = { at: this.#now + milliseconds, callback };
    this.#timers.add(timer);
    if (milliseconds <= 0) setImmediate(() => this.advance(0));
    return () => void this.#timers.delete(timer);
  }

  /** Jumps, and then fires what has become due, in order. */
  advance(milliseconds: number): void {
    this.#now += milliseconds;
    const due = [...this.#timers].filter(({ at }) => at <= this.#now).sort((a, b) => a.at - b.at);
    for (const timer of due) if (this.#timers.delete(timer)) timer.callback();
  }
}

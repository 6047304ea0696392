import type { Stream } from "./stream.ts";

const TICKS_PER_SECOND = 20;

/** Lets messages fall due steadily, but no further than allowed, so that a slow fault does not use up the run's load. */
export class Pace implements Disposable {
  ended = false;
  #due = 0;
  #ticks = 0;
  #perSecond: number;
  #limit = Number.POSITIVE_INFINITY;
  #dueBeforeFaults = Number.POSITIVE_INFINITY;
  readonly #timer = setInterval(() => {
    if (!this.ended) this.#ticks++;
    this.#due = Math.min(this.#limit, this.#due + this.#perSecond / TICKS_PER_SECOND);
  }, 1000 / TICKS_PER_SECOND);

  constructor(perSecond: number) {
    this.#perSecond = perSecond;
  }

  beginFaults(perSecond: number): void {
    this.#perSecond = perSecond;
    this.#limit = this.#dueBeforeFaults = this.#due;
  }

  allow(messages: number): void {
    this.#limit += messages;
  }

  /** Keeps messages coming for this much longer. */
  allowSeconds(seconds: number): void {
    this.#limit = Math.max(this.#limit, this.#due + seconds * this.#perSecond);
  }

  end(): void {
    this.#due = this.#limit;
    this.ended = true;
  }

  /** How many of the stream's messages should have been put by now. Bursts begin with the faults. */
  dueOf({ share = 0, perSecond, burst }: Stream): number {
    if (perSecond) return (this.#ticks * perSecond) / TICKS_PER_SECOND;
    if (!burst) return this.#due * share;
    return Math.ceil((Math.max(0, this.#due - this.#dueBeforeFaults) * share) / burst) * burst;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }
}

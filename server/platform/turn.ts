import { setImmediate } from "node:timers/promises";

const TURN_MS = 5;

/** Lets puts and deliveries run during a long loop, which does `if (turn.isOver) await turn.next()` at each step. */
export class Turn {
  #began = performance.now();

  get isOver(): boolean {
    return performance.now() - this.#began >= TURN_MS;
  }

  async next(): Promise<void> {
    await setImmediate();
    this.#began = performance.now();
  }
}

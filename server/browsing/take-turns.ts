import { setImmediate as nextTurn } from "node:timers/promises";

const TURN_MS = 5;

/** Gives the items one by one, and lets puts and deliveries run whenever the work on them has taken a turn. */
export async function* takingTurns<T>(items: Iterable<T>): AsyncGenerator<T> {
  let began = performance.now();
  for (const item of items) {
    yield item;
    if (performance.now() - began < TURN_MS) continue;
    await nextTurn();
    began = performance.now();
  }
}

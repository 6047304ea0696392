/** Calls at once, in one process, to an endpoint with no concurrency limit, until it has shown that it takes more. */
export const USUAL_WIDTH = 128;
/** As many calls as a queue's lane holds claims. */
const WIDEST = 1000;
const STEP = 1.5;
/** An answer that takes this many times as long as before has waited in the receiver's own queue. */
const SLOWER = 1.25;
/**
 * The width grows only while the mean answer time is between these two. With quicker answers, the usual width already
 * carries more than one process can send. With slower ones, the endpoint is given no more.
 */
const [WORTH_WIDENING_MS, TOO_SLOW_MS] = [20, 1000];
const PAUSE_AFTER_SLOWING_MS = 10_000;
const PAUSE_AFTER_FAILURE_MS = 300_000;

interface Round {
  beganAt: number;
  answers: number;
  slower: number;
  totalMs: number;
  wasFull: boolean;
}

function newRound(beganAt: number): Round {
  return { beganAt, answers: 0, slower: 0, totalMs: 0, wasFull: false };
}

/**
 * Finds the width: how many calls an endpoint takes at once. It measures in rounds, each of as many answers as the
 * width. If calls had to wait in a round, and answers came as quickly as before, the width grows by half. If most
 * answers came more slowly, that step is taken back. A failure goes back to the usual width.
 */
export class Widening {
  width = USUAL_WIDTH;
  /** The lowest mean answer time of any round, counted from the last round at the usual width. */
  #usualMs = Number.POSITIVE_INFINITY;
  #pausedUntil = 0;
  #round = newRound(0);

  /** Notes that a call has had to wait because the width was used up. */
  noteFull(): void {
    this.#round.wasFull = true;
  }

  noteAnswer(startedAt: number, ms: number): void {
    const round = this.#round;
    // A call that began before this round says nothing about the present width.
    if (startedAt < round.beganAt) return;
    round.totalMs += ms;
    if (ms > this.#usualMs * SLOWER) round.slower++;
    if (++round.answers >= this.width) this.#endRound(startedAt + ms);
  }

  noteFailure(now: number): void {
    // At the usual width, widening cannot have caused the failure, so the round ends but widening is not paused.
    if (this.width > USUAL_WIDTH) this.#pausedUntil = now + PAUSE_AFTER_FAILURE_MS;
    this.#beginRound(now, USUAL_WIDTH);
  }

  #endRound(now: number): void {
    const { width } = this;
    const { answers, slower, totalMs, wasFull } = this.#round;
    const meanMs = totalMs / answers;
    this.#usualMs = width === USUAL_WIDTH ? meanMs : Math.min(this.#usualMs, meanMs);
    // This counts slow answers and ignores the mean, since each call that a step adds must first make a connection.
    if (width > USUAL_WIDTH && slower > answers / 2) {
      this.#pausedUntil = now + PAUSE_AFTER_SLOWING_MS;
      this.#beginRound(now, Math.max(USUAL_WIDTH, Math.floor(width / STEP)));
      return;
    }
    const widens = wasFull && now >= this.#pausedUntil && meanMs >= WORTH_WIDENING_MS && meanMs < TOO_SLOW_MS;
    this.#beginRound(now, widens ? Math.min(WIDEST, Math.ceil(width * STEP)) : width);
  }

  #beginRound(now: number, width: number): void {
    this.width = width;
    this.#round = newRound(now);
  }
}

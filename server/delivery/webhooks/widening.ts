/** Calls at once, in one process, to an endpoint with no concurrency limit, until it has shown that it takes more. */
export const USUAL_WIDTH = 128;
/** As many as a lane holds. */
const WIDEST = 1000;
const STEP = 1.5;
/** An answer that takes this many times as long as before has waited in the receiver's own queue. */
const SLOWER = 1.25;
/** Below this, the usual width already carries more than one process can send. Above the second, it gets no more. */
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
 * Finds how many calls an endpoint takes at once. It goes in rounds of one answer for each call that is allowed. A round
 * in which calls had to wait, and answers came as quickly as before, allows half as many again. One in which most came
 * more slowly takes that back, and a failure takes it all back.
 */
export class Widening {
  width = USUAL_WIDTH;
  /** The lowest mean of a round, since the last one at the usual width. */
  #usualMs = Number.POSITIVE_INFINITY;
  #pausedUntil = 0;
  #round = newRound(0);

  /** A call has had to wait for one of these to end. */
  noteFull(): void {
    this.#round.wasFull = true;
  }

  noteAnswer(startedAt: number, ms: number): void {
    const round = this.#round;
    // It says nothing of the present width.
    if (startedAt < round.beganAt) return;
    round.totalMs += ms;
    if (ms > this.#usualMs * SLOWER) round.slower++;
    if (++round.answers >= this.width) this.#endRound(startedAt + ms);
  }

  noteFailure(now: number): void {
    // At the usual width, widening cannot have caused it, so it only ends the round.
    if (this.width > USUAL_WIDTH) this.#pausedUntil = now + PAUSE_AFTER_FAILURE_MS;
    this.#beginRound(now, USUAL_WIDTH);
  }

  #endRound(now: number): void {
    const { width } = this;
    const { answers, slower, totalMs, wasFull } = this.#round;
    const meanMs = totalMs / answers;
    this.#usualMs = width === USUAL_WIDTH ? meanMs : Math.min(this.#usualMs, meanMs);
    // Most, and not the mean, since the calls that a step adds each have a connection to make first.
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

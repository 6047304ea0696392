/**
 * The arithmetic of a rate with a burst. Each piece of work costs some milliseconds, which time pays off. Its owner
 * refuses more work while too much is owed.
 */
export class Debt {
  /** When all that has been spent will have been paid for. */
  paidAt = 0;

  owedMs(now: number): number {
    return Math.max(0, this.paidAt - now);
  }

  add(costMs: number, now: number): void {
    this.paidAt = Math.max(this.paidAt, now) + costMs;
  }
}

/**
 * A rate limit that allows bursts. Each piece of work adds some milliseconds of debt, which the passing of time pays
 * off. The caller refuses more work while too much is owed.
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

/** While items are in memory, their batch is looked at this often. */
export const TICK_MS = 10;
/** A batch waits for at most `quiet` ticks with no new item, and for at most `most` ticks in all. */
const USUALLY = { quiet: 5, most: 25 };
/** The limits while the lane works through a backlog. They are longer, since those messages are read in pages. */
const IN_BACKLOG = { quiet: 25, most: 200 };

/**
 * Decides how long a batch's items stay in memory for others that are about to come, so that a batch that fills
 * quickly costs no write. It counts ticks and not time, so that a stalled process cuts no wait short.
 */
export class Linger {
  #tick = 0;
  #firstItem = 0;
  #lastItem = 0;
  /** The last item that was overdue when it came. */
  #overdue: { tick: number; wasParked: boolean } | undefined;

  tick(): void {
    this.#tick++;
  }

  beginBatch(): void {
    this.#firstItem = this.#tick;
    this.#overdue = undefined;
  }

  /** An item has come, or is now on its way. */
  noteItem(): void {
    this.#lastItem = this.#tick;
  }

  noteOverdue(wasParked: boolean): void {
    this.#overdue = { tick: this.#tick, wasParked };
  }

  /** Whether items that were recalled may still come. In a backlog, they can be behind others. */
  awaitsRecalled(backlog: boolean): boolean {
    return this.#tick - this.#lastItem < (backlog ? IN_BACKLOG.most : IN_BACKLOG.quiet);
  }

  /** Whether further items are likely to come. */
  awaitsOthers(due: boolean, backlog: boolean): boolean {
    const { quiet, most } = backlog ? IN_BACKLOG : USUALLY;
    if (this.#tick - this.#firstItem >= most) return false;
    if (!due) return this.#tick - this.#lastItem < quiet;
    // A batch that is due waits only while overdue items are pouring in. Parked ones are released in several commits.
    const overdue = this.#overdue;
    return overdue !== undefined && (backlog || overdue.wasParked) && this.#tick - overdue.tick < quiet;
  }
}

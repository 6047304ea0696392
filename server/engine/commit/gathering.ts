/** A put waits for other puts no longer than its commit is likely to take, and never longer than this. */
const MOST_WAIT_MS = 4;

/**
 * Senders that each wait for their last answer split into two groups, one of which commits while the other's requests
 * are read. In a process that does nothing but put, that doubles the commits for no gain, and a commit costs as much as
 * several puts. So such puts wait briefly, until about as many have come as were lately under way together.
 */
export class Gathering {
  #expected = 0;
  #commitMs = 0;
  #since: number | undefined;

  /** After a commit of `committed` operations, during which `waiting` more have come. */
  note(committed: number, waiting: number, milliseconds: number): void {
    this.#expected = Math.max(committed + waiting, this.#expected - 1);
    this.#commitMs = milliseconds;
  }

  /** How much longer to wait before committing, when `waiting` operations have come. */
  waitMs(waiting: number): number {
    this.#since ??= performance.now();
    const left = this.#since + Math.min(this.#commitMs, MOST_WAIT_MS) - performance.now();
    return waiting < this.#expected ? Math.max(0, left) : 0;
  }

  end(): void {
    this.#since = undefined;
  }
}

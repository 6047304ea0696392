const REMEMBERED_MS = 1000;

/** A set of queue ids that forgets each after a second. It holds only hints, which cost time when they are wrong. */
export class RecentQueues {
  /** The oldest first. */
  readonly #until = new Map<number, number>();

  add(id: number): void {
    this.#until.delete(id);
    this.#until.set(id, performance.now() + REMEMBERED_MS);
  }

  has(id: number): boolean {
    if (this.#until.size === 0) return false;
    const now = performance.now();
    for (const [oldest, until] of this.#until) {
      if (until > now) break;
      this.#until.delete(oldest);
    }
    return this.#until.has(id);
  }
}

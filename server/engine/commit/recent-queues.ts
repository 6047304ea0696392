/** A set of queue ids that forgets each after a while. It holds only hints, which cost time when they are wrong. */
export class RecentQueues {
  /** The oldest first. */
  readonly #until = new Map<number, number>();
  readonly #milliseconds: number;

  constructor(milliseconds: number) {
    this.#milliseconds = milliseconds;
  }

  add(id: number): void {
    this.#until.delete(id);
    this.#until.set(id, performance.now() + this.#milliseconds);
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

export interface SlotSeeker {
  /** Starts one waiting call if it can, and joins the line again if it needs to. */
  startNext(): boolean;
}

/** Bounds the work done when one slot is freed. Seekers that get no offer move up the line, for the next freed slot. */
const OFFERS_PER_RELEASE = 8;

/**
 * Counts the calls under way for a tenant or for a process. A call that hangs cannot be taken back, so the last quarter
 * of the slots is kept for seekers that hold none yet, and for endpoints that are answering promptly.
 */
export class SharedSlots {
  used = 0;
  readonly #line = new Set<SlotSeeker>();
  #capacity = Number.POSITIVE_INFINITY;

  get halfFull(): boolean {
    return this.used > this.#capacity / 2;
  }

  /** Whether a seeker that has `held` slots may take another. If not, it joins the line and is offered one later. */
  admits(seeker: SlotSeeker, capacity: number, held: number, prompt: boolean): boolean {
    this.#capacity = capacity;
    const free = capacity - this.used;
    if (free > capacity / 4 || (free > 0 && held === 0) || (prompt && held < free / 2)) return true;
    this.#line.add(seeker);
    return false;
  }

  /** Offers a freed slot to those in line, in turn. */
  offer(): void {
    if (this.#line.size === 0) return;
    let offers = Math.min(OFFERS_PER_RELEASE, this.#line.size);
    for (const seeker of this.#line) {
      this.#line.delete(seeker);
      const started = seeker.startNext();
      if (started) this.#line.add(seeker);
      if (this.#line.has(seeker) && --offers === 0) return;
    }
  }
}

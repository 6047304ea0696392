/** Counts the work that is under way, so that shutdown, and a test, can wait for its end. */
export class Activity {
  #running = 0;
  #waiting: (() => void)[] = [];

  get busy(): boolean {
    return this.#running > 0;
  }

  begin(): void {
    this.#running++;
  }

  end(): void {
    if (--this.#running === 0 && this.#waiting.length > 0) for (const resolve of this.#waiting.splice(0)) resolve();
  }

  async track<T>(work: Promise<T>): Promise<T> {
    this.begin();
    try {
      return await work;
    } finally {
      this.end();
    }
  }

  async idle(): Promise<void> {
    do {
      if (this.busy) await new Promise<void>((resolve) => this.#waiting.push(resolve));
      // One piece of work often starts the next from a promise callback.
      await new Promise(setImmediate);
    } while (this.busy);
  }
}

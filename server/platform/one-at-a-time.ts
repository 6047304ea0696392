/** Runs work in the order that it was given, each piece once the last has ended, well or not. */
export class OneAtATime {
  #latest: Promise<void> = Promise.resolve();

  run<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#latest.then(work);
    // The result is dropped here, so that a large one is not kept until the next piece comes.
    const forget = (): void => undefined;
    this.#latest = result.then(forget, forget);
    return result;
  }
}

/** Like `OneAtATime`, with a separate line for each owner, such as a tenant's catalog. */
export class OneAtATimeEach<Owner extends object> {
  readonly #lines = new WeakMap<Owner, OneAtATime>();

  run<T>(owner: Owner, work: () => Promise<T>): Promise<T> {
    const line = this.#lines.get(owner) ?? new OneAtATime();
    this.#lines.set(owner, line);
    return line.run(work);
  }
}

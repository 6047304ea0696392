import { performance } from "node:perf_hooks";

/** Longer than any pipeline's first retry, so that a late message is not called lost. */
const PATIENCE_MS = 60_000;

/** Accounts for every message by its id, from its put to its arrival. */
export class Ledger {
  firstArrivalAt = 0;
  lastArrivalAt = 0;
  /** Hears of each message when it first arrives. */
  onArrival: ((id: number) => void) | undefined;
  /** How many endpoints each message must reach. */
  readonly copies: number;
  /** Each awaited copy, as `id * copies + endpoint`. */
  readonly #waiting = new Set<number>();
  #issued = 0;
  #fault: Error | undefined;
  #wake: (() => void) | undefined;

  constructor(copies = 1) {
    this.copies = copies;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  /** The id of the latest message. */
  get issued(): number {
    return this.#issued;
  }

  issue(): number {
    this.#issued++;
    for (let endpoint = 0; endpoint < this.copies; endpoint++) this.#waiting.add(this.#issued * this.copies + endpoint);
    return this.#issued;
  }

  /** The latest message is for an endpoint that is down, and so is not awaited. */
  excuseLatest(): void {
    this.#waiting.delete(this.#issued * this.copies);
  }

  /** A repeat is allowed, since delivery is at least once, but counts for nothing. */
  arrive(id: number, endpoint = 0): void {
    if (!(id >= 1 && id <= this.#issued)) this.fail(new Error(`A message arrived that was never put (id ${id}).`));
    if (!this.#waiting.delete(id * this.copies + endpoint)) return;
    this.lastArrivalAt = performance.now();
    this.firstArrivalAt ||= this.lastArrivalAt;
    this.onArrival?.(id);
    if (this.#waiting.size === 0) this.#wake?.();
  }

  fail(fault: Error): void {
    this.#fault ??= fault;
    this.#wake?.();
  }

  /** Resolves when every message has arrived, and rejects when some have stopped arriving. */
  async settle(): Promise<void> {
    while (this.#waiting.size > 0 && !this.#fault) {
      const before = this.#waiting.size;
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, PATIENCE_MS).unref();
      this.#wake = resolve;
      await promise;
      clearTimeout(timer);
      if (this.#waiting.size === before) {
        const example = Math.floor(Number(this.#waiting.values().next().value) / this.copies);
        this.fail(new Error(`Lost ${before} messages, such as id ${example}: none came for ${PATIENCE_MS / 1000} s.`));
      }
    }
    if (this.#fault) throw this.#fault;
  }
}

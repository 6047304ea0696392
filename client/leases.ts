import { retryWaitMs } from "./retry-wait.ts";
import type { SignalboxError } from "./signalbox-error.ts";
import type { ExtendOptions, OnManager, ReleaseOptions } from "./types.ts";
import { nextTurn, pause } from "./waits.ts";

export interface Settler {
  ack(queue: string, receipts: string[], options?: OnManager): Promise<void>;
  release(queue: string, receipts: string[], options?: ReleaseOptions): Promise<void>;
  extend(queue: string, receipts: string[], options?: ExtendOptions): Promise<void>;
}

/** A lease is not taken to be lost before this, however short it is: the server may only be slow to answer. */
const LEAST_PATIENCE_SECONDS = 10;

type Timer = ReturnType<typeof setTimeout>;

interface Options extends OnManager {
  leaseSeconds: number;
  onError(error: unknown): void;
}

/** The leases that a consumer holds. It extends them until they are settled, and acks them in batches. */
export class Leases {
  readonly #client: Settler;
  readonly #queue: string;
  readonly #options: Options;
  readonly #held = new Map<string, { lost: AbortController; expiry: Timer }>();
  readonly #timer: Timer;
  #gathering: { receipts: string[]; sent: Promise<void> } | undefined;
  #lastAck: Promise<void> = Promise.resolve();

  constructor(client: Settler, queue: string, options: Options) {
    this.#client = client;
    this.#queue = queue;
    this.#options = options;
    // Leases are extended every third of their length, so two extensions in a row can fail before one ends.
    this.#timer = setInterval(() => void this.#extend(), (options.leaseSeconds * 1000) / 3);
  }

  /** Gives a signal that aborts if the lease is lost, or runs out while the server cannot be reached. */
  hold(receipt: string): AbortSignal {
    const lost = new AbortController();
    this.#held.set(receipt, { lost, expiry: this.#startExpiry(receipt) });
    return lost.signal;
  }

  ack(receipt: string): Promise<void> {
    if (!this.#gathering) {
      const receipts: string[] = [];
      this.#lastAck = this.#lastAck.then(async () => {
        await nextTurn();
        this.#gathering = undefined;
        await this.#settle(receipts, () => this.#client.ack(this.#queue, receipts, { manager: this.#options.manager }));
      });
      this.#gathering = { receipts, sent: this.#lastAck };
    }
    this.#gathering.receipts.push(receipt);
    return this.#gathering.sent;
  }

  release(receipt: string, delaySeconds: number, reason?: string): Promise<void> {
    const options = { manager: this.#options.manager, delaySeconds, reason };
    return this.#settle([receipt], () => this.#client.release(this.#queue, [receipt], options));
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #startExpiry(receipt: string): Timer {
    const runOut = (): void => this.#lose(receipt, new Error("The lease ran out before it could be extended."));
    return setTimeout(runOut, Math.max(this.#options.leaseSeconds, LEAST_PATIENCE_SECONDS) * 1000);
  }

  #letGo(receipt: string): void {
    clearTimeout(this.#held.get(receipt)?.expiry);
    this.#held.delete(receipt);
  }

  #lose(receipt: string, cause: Error): void {
    this.#held.get(receipt)?.lost.abort(cause);
    this.#letGo(receipt);
  }

  /** Retries an ack or a release for as long as the leases may last. After that the messages return by themselves. */
  async #settle(receipts: string[], call: () => Promise<void>): Promise<void> {
    for (const receipt of receipts) this.#letGo(receipt);
    const deadline = performance.now() + this.#options.leaseSeconds * 1000;
    for (let failures = 1; ; failures++) {
      const error = await call().catch((caught: SignalboxError) => caught);
      if (!error) return;
      const wait = retryWaitMs(error, failures);
      if (!error.transient || performance.now() + wait > deadline) return this.#options.onError(error);
      await pause(wait);
    }
  }

  async #extend(): Promise<void> {
    if (this.#held.size === 0) return;
    const { manager, leaseSeconds, onError } = this.#options;
    const receipts = [...this.#held.keys()];
    try {
      await this.#client.extend(this.#queue, receipts, { manager, leaseSeconds });
    } catch (error) {
      const { stale } = (error as SignalboxError).problem;
      if (!stale) return onError(error);
      for (const receipt of stale) this.#lose(receipt, error as SignalboxError);
    }
    for (const receipt of receipts) {
      const lease = this.#held.get(receipt);
      if (!lease) continue;
      clearTimeout(lease.expiry);
      lease.expiry = this.#startExpiry(receipt);
    }
  }
}

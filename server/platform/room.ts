import { Refusal } from "./errors.ts";

/**
 * Bodies and answers up to this size are not counted, since a connection can make us hold as much in headers anyway.
 */
export const SMALL_BYTES = 64 * 1024;
/** A share holds the largest request with four of the largest messages beside it. */
export const SHARE_BYTES = 48 * 2 ** 20;
const PROCESS_BYTES = 4 * SHARE_BYTES;
const PATIENCE_MS = 10_000;

interface Waiting {
  share: string;
  bytes: number;
  enter(): void;
}

export function noRoom(): Refusal {
  const message = "Too many large bodies are on their way at once. Nothing was changed; try again.";
  return new Refusal("overloaded", message, { retryAfterSeconds: 1 });
}

/** Bounds the bytes that a process holds for connections, so that no share can crowd out the others. */
export class Room {
  readonly #shares = new Map<string, number>();
  readonly #waiting = new Set<Waiting>();
  #used = 0;

  /** Whether `bytes` more fit in the share. An amount that is larger than a whole share fits if the share is empty. */
  fits(share: string, bytes: number): boolean {
    const own = this.#shares.get(share) ?? 0;
    const counted = Math.min(bytes, SHARE_BYTES);
    return own + counted <= SHARE_BYTES && this.#used + counted <= PROCESS_BYTES;
  }

  /** Whether a holder may grow from `held` to `bytes`: to twice the share, which leaves half of the room to others. */
  stretches(share: string, held: number, bytes: number): boolean {
    const beside = (this.#shares.get(share) ?? 0) - held;
    return beside === 0 || beside + bytes <= 2 * SHARE_BYTES;
  }

  /** Counts bytes that exist already, whether or not they fit. Negative bytes are given back. */
  add(share: string, bytes: number): void {
    const own = (this.#shares.get(share) ?? 0) + bytes;
    if (own > 0) this.#shares.set(share, own);
    else this.#shares.delete(share);
    this.#used += bytes;
    if (bytes < 0) this.#letIn();
  }

  /** Waits until the bytes fit, and counts them. */
  take(share: string, bytes: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#waiting.delete(waiting);
        reject(noRoom());
        this.#letIn();
      }, PATIENCE_MS);
      const waiting = { share, bytes, enter: () => resolve(clearTimeout(timer)) };
      this.#waiting.add(waiting);
      this.#letIn();
    });
  }

  /**
   * Lets waiters in, in order of arrival within each share. Otherwise small bodies could keep a large one out for ever.
   */
  #letIn(): void {
    const blocked = new Set<string>();
    for (const waiting of this.#waiting) {
      if (blocked.has(waiting.share) || !this.fits(waiting.share, waiting.bytes)) {
        blocked.add(waiting.share);
        continue;
      }
      this.#waiting.delete(waiting);
      this.add(waiting.share, waiting.bytes);
      waiting.enter();
    }
  }
}

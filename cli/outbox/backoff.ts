import { setTimeout as sleep } from "node:timers/promises";

export type Log = (line: string) => void;

const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 2000;

/** Ends early, and quietly, if `signal` aborts. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}

/** Backs off from one thing that can fail for a while. It logs each new cause once, and the recovery. */
export class Backoff {
  readonly #log: Log;
  readonly #subject: string;
  #cause: string | undefined;
  #failures = 0;

  constructor(log: Log, subject: string) {
    this.#log = log;
    this.#subject = subject;
  }

  /** Gives how many milliseconds to wait, which doubles with each failure in a row. */
  failed(cause: string): number {
    if (cause !== this.#cause) this.#log(`Waiting for ${this.#subject}: ${cause}`);
    this.#cause = cause;
    return Math.min(FIRST_WAIT_MS * 2 ** this.#failures++, LONGEST_WAIT_MS);
  }

  ended(): void {
    if (this.#cause !== undefined) this.#log(`No longer waiting for ${this.#subject}.`);
    this.#cause = undefined;
    this.#failures = 0;
  }
}

import { retryWaitMs } from "./retry-wait.ts";
import type { SignalboxError } from "./signalbox-error.ts";
import type { Transport } from "./transport.ts";
import { nextTurn, pause } from "./waits.ts";

const MAX_BATCH_MESSAGES = 1000;
/** At three bytes a character, still within the 32 MiB of a request. */
const MAX_BATCH_CHARACTERS = 4 * 1024 * 1024;
/** A batch that is refused with one of these codes is halved, since some of its messages may still be accepted. */
const MAY_SPARE_SOME = new Set([
  "invalid_request",
  "too_large",
  "idempotency_conflict",
  "forbidden",
  "queue_full",
  "quota_exceeded",
]);

/** A call of `send` or `publish` that has not been answered yet. */
export interface PendingSend {
  json: string;
  /** When to stop retrying, by `performance.now()`. */
  deadline: number;
  resolve(id: string): void;
  reject(error: SignalboxError): void;
}

/** Sends one queue's messages in order. What arrives during a request goes into the next, so there is no timer. */
export class BatchSender {
  readonly finished: Promise<void>;
  readonly #pending: PendingSend[] = [];
  #answered = 0;

  /** `onFinish` runs in the same turn that finds nothing left to send, so no message is added to a finished sender. */
  constructor(transport: Transport, path: string, onFinish: () => void) {
    this.finished = this.#sendAll(transport, path, onFinish);
  }

  add(send: PendingSend): void {
    this.#pending.push(send);
  }

  #nextBatch(limit: number): PendingSend[] {
    let characters = 0;
    const batch = this.#pending.slice(this.#answered, this.#answered + limit);
    const over = batch.findIndex(({ json }) => {
      characters += json.length;
      return characters > MAX_BATCH_CHARACTERS;
    });
    return over < 0 ? batch : batch.slice(0, Math.max(over, 1));
  }

  /** Answered sends are removed only once they are half of the list, so that a long backlog takes linear time. */
  #advance(count: number): void {
    this.#answered += count;
    if (this.#answered * 2 < this.#pending.length) return;
    this.#pending.splice(0, this.#answered);
    this.#answered = 0;
  }

  /** Rejects the sends whose deadline comes before the next try. Deadlines rise along the list, so these are first. */
  #giveUp(error: SignalboxError, nextTry: number): void {
    for (
      let next = this.#pending[this.#answered];
      next && next.deadline <= nextTry;
      next = this.#pending[this.#answered]
    ) {
      next.reject(error);
      this.#advance(1);
    }
  }

  async #sendAll(transport: Transport, path: string, onFinish: () => void): Promise<void> {
    let limit = MAX_BATCH_MESSAGES;
    let failures = 0;
    // Callers who were just answered send again within this turn, and so share a batch.
    for (await nextTurn(); this.#pending.length > 0; await nextTurn()) {
      const batch = this.#nextBatch(limit);
      try {
        const body = `{"messages":[${batch.map(({ json }) => json).join()}]}`;
        const { ids } = await transport.request<{ ids: string[] }>("POST", path, body);
        for (const [index, send] of batch.entries()) send.resolve(ids[index] as string);
        this.#advance(batch.length);
        limit = Math.min(limit * 2, MAX_BATCH_MESSAGES);
        failures = 0;
      } catch (caught) {
        const error = caught as SignalboxError;
        if (batch.length > 1 && (MAY_SPARE_SOME.has(error.code) || error.problem.field === "customer"))
          limit = batch.length >> 1;
        else if (error.transient) {
          const wait = retryWaitMs(error, ++failures);
          this.#giveUp(error, performance.now() + wait);
          if (this.#pending.length > 0) await pause(wait);
        } else {
          for (const send of batch) send.reject(error);
          this.#advance(batch.length);
        }
      }
    }
    onFinish();
  }
}

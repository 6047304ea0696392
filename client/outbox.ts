import { setImmediate, setTimeout } from "node:timers/promises";
import { retryWaitMs } from "./retry-wait.ts";
import type { SignalboxError } from "./signalbox-error.ts";
import type { Transport } from "./transport.ts";

const MAX_BATCH_MESSAGES = 1000;
/** At three bytes a character, still within the 32 MiB of a request. */
const MAX_BATCH_CHARACTERS = 4 * 1024 * 1024;
/** Refusals of a batch that a part of it might not get. */
const MAY_SPARE_SOME = new Set([
  "invalid_request",
  "too_large",
  "idempotency_conflict",
  "forbidden",
  "queue_full",
  "quota_exceeded",
]);

export interface Letter {
  json: string;
  /** When to stop retrying, by `performance.now()`. */
  deadline: number;
  resolve(id: string): void;
  reject(error: SignalboxError): void;
}

/** Sends one queue's messages in order. What arrives during a request goes into the next, so there is no timer. */
export class Outbox {
  readonly emptied: Promise<void>;
  readonly #letters: Letter[] = [];
  #sent = 0;

  /** `onEmpty` runs in the same turn as the last look, so that no letter is added to an outbox that has finished. */
  constructor(transport: Transport, path: string, onEmpty: () => void) {
    this.emptied = this.#empty(transport, path, onEmpty);
  }

  add(letter: Letter): void {
    this.#letters.push(letter);
  }

  #nextBatch(limit: number): Letter[] {
    let characters = 0;
    const batch = this.#letters.slice(this.#sent, this.#sent + limit);
    const over = batch.findIndex(({ json }) => {
      characters += json.length;
      return characters > MAX_BATCH_CHARACTERS;
    });
    return over < 0 ? batch : batch.slice(0, Math.max(over, 1));
  }

  /** Dropping letters only once they are half of the list keeps a long backlog linear. */
  #pass(count: number): void {
    this.#sent += count;
    if (this.#sent * 2 < this.#letters.length) return;
    this.#letters.splice(0, this.#sent);
    this.#sent = 0;
  }

  /** Deadlines rise along the list, so those that cannot wait are at its head. */
  #giveUp(error: SignalboxError, nextTry: number): void {
    for (let next = this.#letters[this.#sent]; next && next.deadline <= nextTry; next = this.#letters[this.#sent]) {
      next.reject(error);
      this.#pass(1);
    }
  }

  async #empty(transport: Transport, path: string, onEmpty: () => void): Promise<void> {
    let limit = MAX_BATCH_MESSAGES;
    let failures = 0;
    // Callers who were just answered send again within this turn, and so share a batch.
    for (await setImmediate(); this.#letters.length > 0; await setImmediate()) {
      const batch = this.#nextBatch(limit);
      try {
        const body = `{"messages":[${batch.map(({ json }) => json).join()}]}`;
        const { ids } = await transport.request<{ ids: string[] }>("POST", path, body);
        for (const [index, letter] of batch.entries()) letter.resolve(ids[index] as string);
        this.#pass(batch.length);
        limit = Math.min(limit * 2, MAX_BATCH_MESSAGES);
        failures = 0;
      } catch (caught) {
        const error = caught as SignalboxError;
        if (batch.length > 1 && (MAY_SPARE_SOME.has(error.code) || error.problem.field === "customer"))
          limit = batch.length >> 1;
        else if (error.transient) {
          const wait = retryWaitMs(error, ++failures);
          this.#giveUp(error, performance.now() + wait);
          if (this.#letters.length > 0) await setTimeout(wait);
        } else {
          for (const letter of batch) letter.reject(error);
          this.#pass(batch.length);
        }
      }
    }
    onEmpty();
  }
}

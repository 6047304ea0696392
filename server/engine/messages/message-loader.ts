import type pg from "pg";
import { loadMessages, type MessageKey } from "./load-messages.ts";
import type { Message } from "./message.ts";

/** Reading one answer of this size holds up the event loop for about a millisecond. */
const LOAD_COUNT = 250;
const LOAD_BYTES = 8 * 1024 * 1024;

interface Load extends MessageKey {
  size: number;
  resolve(message: Message | undefined): void;
  reject(error: unknown): void;
}

/** Reads the messages that many callers want in few queries, since a query costs far more than a row. */
export class MessageLoader {
  readonly #pool: pg.Pool;
  readonly #wanted: Load[] = [];
  #spareQueries: number;
  #gathering = false;

  constructor(pool: pg.Pool, queriesAtOnce: number) {
    this.#pool = pool;
    this.#spareQueries = queriesAtOnce;
  }

  /** Undefined if retention has removed the message. */
  load({ tenantId, messageId, size }: MessageKey & { size: number }): Promise<Message | undefined> {
    return new Promise((resolve, reject) => {
      this.#wanted.push({ tenantId, messageId, size, resolve, reject });
      if (!this.#gathering && this.#spareQueries > 0) void this.#loadAll();
    });
  }

  async #loadAll(): Promise<void> {
    this.#spareQueries--;
    this.#gathering = true;
    // Waits a microtask, so that the other messages that the same commit handed out join this read.
    await Promise.resolve();
    this.#gathering = false;
    while (this.#wanted.length > 0) {
      let bytes = 0;
      const full = this.#wanted.findIndex(({ size }, index) => {
        bytes += size;
        return bytes > LOAD_BYTES || index === LOAD_COUNT;
      });
      const loads = this.#wanted.splice(0, full < 0 ? this.#wanted.length : full);
      try {
        // A topic's copies share their message.
        const same = [...Map.groupBy(loads, ({ tenantId, messageId }) => messageId + tenantId).values()];
        const messages = await loadMessages(
          this.#pool,
          same.map(([first]) => first as Load),
        );
        for (const [index, own] of same.entries()) for (const load of own) load.resolve(messages[index]);
      } catch (error) {
        for (const load of loads) load.reject(error);
      }
    }
    this.#spareQueries++;
  }
}

import { setTimeout as pause } from "node:timers/promises";
import type { Engine } from "../messages/engine.ts";
import { loadMessages, type MessageKey } from "../messages/load-messages.ts";
import type { Message } from "../messages/message.ts";

const LANE_COUNT = 1000;
const LANE_BYTES = 32 * 1024 * 1024;
const PROCESS_COUNT = 10_000;
const PROCESS_BYTES = 128 * 1024 * 1024;
/** What a lane may hold however much the others do, so that none is starved. */
const ASSURED_COUNT = 16;
/** Reading one answer of this size holds up the event loop for about a millisecond. */
const LOAD_COUNT = 250;
const LOAD_BYTES = 8 * 1024 * 1024;

export const RETRY_PAUSE_MS = 250;

export interface Holding {
  count: number;
  bytes: number;
}

interface Load extends MessageKey {
  size: number;
  resolve(message: Message | undefined): void;
  reject(error: unknown): void;
}

/** Bounds what all of a process's lanes hold in memory, and reads their messages together. */
export class Holdings {
  readonly total: Holding = { count: 0, bytes: 0 };
  readonly #engine: Engine;
  readonly #wanted: Load[] = [];
  #loading = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  roomFor(own: Holding): Holding {
    const { count, bytes } = this.total;
    const assuredBytes = own.count < ASSURED_COUNT && bytes < 2 * PROCESS_BYTES ? 65_536 - own.bytes : 0;
    return {
      count: Math.min(LANE_COUNT - own.count, Math.max(PROCESS_COUNT - count, ASSURED_COUNT - own.count)),
      bytes: Math.min(LANE_BYTES - own.bytes, Math.max(PROCESS_BYTES - bytes, assuredBytes)),
    };
  }

  load({ tenantId, messageId, size }: MessageKey & { size: number }): Promise<Message | undefined> {
    return new Promise((resolve, reject) => {
      this.#wanted.push({ tenantId, messageId, size, resolve, reject });
      if (!this.#loading) void this.#loadAll();
    });
  }

  async #loadAll(): Promise<void> {
    this.#loading = true;
    // The rest of the commit's claims arrive in this same turn.
    await Promise.resolve();
    while (this.#wanted.length > 0) {
      let bytes = 0;
      const full = this.#wanted.findIndex(({ size }, index) => {
        bytes += size;
        return bytes > LOAD_BYTES || index === LOAD_COUNT;
      });
      const loads = this.#wanted.splice(0, full < 0 ? this.#wanted.length : full);
      try {
        const messages = await loadMessages(this.#engine.enginePool, loads);
        loads.forEach((load, index) => void load.resolve(messages[index]));
      } catch (error) {
        await pause(RETRY_PAUSE_MS);
        for (const load of loads) load.reject(error);
      }
    }
    this.#loading = false;
  }
}

import type { Engine } from "../../engine/engine.ts";
import { MessageLoader } from "../../engine/messages/message-loader.ts";
import type { Amount } from "../commit/claimant.ts";

const PROCESS_COUNT = 10_000;
const PROCESS_BYTES = 128 * 1024 * 1024;
/** How many claims a lane may hold however many the other lanes have, so that none is starved. */
const ASSURED_COUNT = 4;

/** Bounds what all of a process's lanes hold in memory, and reads their messages together. */
export class Holdings {
  readonly total: Amount = { count: 0, bytes: 0 };
  readonly loader: MessageLoader;

  constructor(engine: Engine) {
    this.loader = new MessageLoader(engine.enginePool, 1);
  }

  roomFor(own: Amount, most: Amount): Amount {
    const { count, bytes } = this.total;
    const assuredBytes = own.count < ASSURED_COUNT && bytes < 2 * PROCESS_BYTES ? 65_536 - own.bytes : 0;
    return {
      count: Math.min(most.count - own.count, Math.max(PROCESS_COUNT - count, ASSURED_COUNT - own.count)),
      bytes: Math.min(most.bytes - own.bytes, Math.max(PROCESS_BYTES - bytes, assuredBytes)),
    };
  }
}

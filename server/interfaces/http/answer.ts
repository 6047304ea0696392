import { Readable } from "node:stream";
import type { FastifyReply } from "fastify";
import { Refusal } from "../../platform/errors.ts";
import { SHARE_BYTES } from "../../platform/room.ts";
import type { WrittenOutput } from "../api/written-output.ts";
import type { BackPressure } from "./back-pressure.ts";

/** A connection that takes nothing of its answer for this long is closed. */
const STALL_MS = 30_000;

/** The body of one reply, into which procedures can put JSON that is written already. */
export class Answer {
  readonly #pressure: BackPressure;
  readonly #reply: FastifyReply;
  readonly #written: WrittenOutput[] = [];
  #bytes = 0;

  constructor(pressure: BackPressure, reply: FastifyReply) {
    this.#pressure = pressure;
    this.#reply = reply;
  }

  carry(output: WrittenOutput): void {
    if (this.#bytes > 0 && this.#bytes + output.json.size > SHARE_BYTES)
      throw new Refusal("too_large", "The batch's answer is too large. Make this call on its own.");
    this.#bytes += output.json.size;
    this.#written.push(output);
  }

  /** What to send for the text, counted against the tenant's room until it has been read. */
  async bodyOf(text: string): Promise<string | Buffer | Readable> {
    const reply = this.#reply;
    if (this.#written.length === 0) return this.#pressure.countAnswer(reply, text);
    let parts: (string | Blob)[] = [text];
    for (const output of this.#written) {
      const mark = JSON.stringify(output);
      const spliced = (part: string): (string | Blob)[] =>
        part
          .split(mark)
          .flatMap((it) => [output.json, it])
          .slice(1);
      parts = parts.flatMap((part) => (typeof part === "string" ? spliced(part) : part));
    }
    const body = new Blob(parts);
    await this.#pressure.roomForAnswer(reply, Math.min(body.size, SHARE_BYTES)).catch((error: unknown) => {
      // The answer to a change cannot be asked for again, so it is sent even without room.
      if (reply.request.method === "GET") throw error;
    });
    // Counts nothing, but marks the handler's work as ended, so that the room is freed when the answer has been sent.
    await this.#pressure.countAnswer(reply, "");
    reply.header("content-length", body.size).request.raw.socket.setTimeout(STALL_MS);
    return Readable.from(body.stream(), { objectMode: false });
  }
}

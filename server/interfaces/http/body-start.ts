import type { FastifyRequest } from "fastify";
import { Body, REPLACEMENT } from "../../expressions/body.ts";
import { BODY_START_BYTES } from "../../history/refusals/refused.ts";
import { codingsOf } from "../../platform/content-coding.ts";
import { codedBytesOf } from "./decode-body.ts";

/** The first bytes of a request's body, however early the request was refused. */
export class BodyStart {
  readonly size: number | undefined;
  readonly #contentType: string;
  #bytes: Buffer;
  #onText: ((text: string | undefined) => void) | undefined;

  /** Construct it at the moment of the refusal, since from then on the rest of the body is dropped as it comes. */
  constructor(request: FastifyRequest) {
    const { headers, raw } = request;
    const body = request.body as Buffer | undefined;
    const plain = codingsOf(headers) === undefined || codedBytesOf(request) !== undefined;
    const declared = headers["content-length"] === undefined ? undefined : Number(headers["content-length"]);
    const size = body?.length ?? declared;
    this.size = plain && Number.isSafeInteger(size) ? size : undefined;
    this.#contentType = headers["content-type"] ?? "";
    this.#bytes = body?.subarray(0, BODY_START_BYTES) ?? Buffer.alloc(0);
    if (body || raw.readableDidRead) return;
    raw.on("data", (chunk: Buffer) => {
      if (this.#bytes.length >= BODY_START_BYTES) return;
      this.#bytes = Buffer.concat([this.#bytes, chunk], Math.min(this.#bytes.length + chunk.length, BODY_START_BYTES));
      this.#onText?.(this.#text());
    });
  }

  /** Calls back at once, and again as more comes. Bytes that are not text give nothing. */
  read(onText: (text: string | undefined) => void): void {
    this.#onText = onText;
    onText(this.#text());
  }

  #text(): string | undefined {
    const { text } = new Body(this.#bytes, this.#contentType);
    // The cut may have gone through a character.
    const whole = this.#bytes.length === BODY_START_BYTES && text.endsWith(REPLACEMENT) ? text.slice(0, -1) : text;
    return whole.includes("\0") ? undefined : whole;
  }
}

import type { Dispatcher } from "undici";
import type { Cancel, Clock } from "../clock.ts";
import { type TransportFailure, transportFailure } from "./transport-failure.ts";

export type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface OutboundResponse {
  kind: "response";
  status: number;
  headers: ResponseHeaders;
  body: Buffer;
  /** The body was too long, too slow, cut off or could not be decoded. The status still stands. */
  truncated: boolean;
}

export type OutboundResult = OutboundResponse | TransportFailure;

const NO_BYTES = Buffer.alloc(0);
const GIVEN_UP = new Error("The call was given up.");

/** One request and its answer, settled exactly once whatever the other side does. */
export class Exchange implements Dispatcher.DispatchHandler {
  #settle: ((result: OutboundResult) => void) | undefined;
  readonly #cancelTimeout: Cancel;
  readonly #maxBytes: number;
  readonly #chunks: Buffer[] = [];
  #bytes = 0;
  #controller: Dispatcher.DispatchController | undefined;
  #response: OutboundResponse | undefined;

  constructor(clock: Clock, timeoutMs: number, maxBytes: number, settle: (result: OutboundResult) => void) {
    this.#settle = settle;
    this.#maxBytes = maxBytes;
    this.#cancelTimeout = clock.after(timeoutMs, () => this.#timeOut(timeoutMs / 1000));
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (!this.#settle) controller.abort(GIVEN_UP);
  }

  onResponseStart(_controller: unknown, status: number, headers: ResponseHeaders): void {
    if (status >= 200) this.#response = { kind: "response", status, headers, body: NO_BYTES, truncated: true };
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes > this.#maxBytes) controller.abort(GIVEN_UP);
  }

  onResponseEnd(): void {
    if (!this.#response) return;
    this.#response.truncated = this.#bytes > this.#maxBytes;
    this.#finish(this.#response);
  }

  onResponseError(_controller: unknown, error: Error): void {
    // Undici miscounts a Content-Length that has spaces after it, and then fails an answer that has all come.
    if (this.#bytes === Number(this.#response?.headers["content-length"])) this.onResponseEnd();
    else this.#finish(this.#response ?? transportFailure(error));
  }

  #timeOut(seconds: number): void {
    const detail = this.#controller
      ? `No answer came within ${seconds} s. The call may have been processed.`
      : `No connection was made within ${seconds} s.`;
    this.#finish(this.#response ?? { kind: "failed", cause: "timeout", detail });
    this.#controller?.abort(GIVEN_UP);
  }

  #finish(result: OutboundResult): void {
    const settle = this.#settle;
    if (!settle) return;
    this.#settle = undefined;
    this.#cancelTimeout();
    if (result.kind === "response" && this.#bytes > 0) {
      result.body = Buffer.concat(this.#chunks, Math.min(this.#bytes, this.#maxBytes));
    }
    settle(result);
  }
}

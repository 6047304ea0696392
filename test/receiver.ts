import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  text: string;
  response: ServerResponse;
}

/** "hold" leaves the request unanswered, for the test to end through its `response`. */
export type Answer = number | "hold" | { status: number; headers?: Record<string, string>; body?: string | Buffer };

/** A webhook receiver on loopback. It answers 200 unless told otherwise. */
export class Receiver {
  readonly requests: Received[] = [];
  connections = 0;
  url = "";
  /** Decides each answer once those given to `answer` are used up. */
  respond: (request: Received) => Answer | Promise<Answer> = () => 200;
  readonly #answers: Answer[] = [];
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #server = createServer({ keepAliveTimeout: 600_000, maxHeaderSize: 2 ** 17 }, async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const { method = "", url: path = "", headers } = request;
    const received = { method, path, headers, body, text: body.toString(), response };
    this.requests.push(received);
    const pending = this.#answers.shift() ?? this.respond(received);
    this.#events.emit("request");
    const answer = await pending;
    if (typeof answer === "number") response.writeHead(answer).end();
    else if (answer !== "hold") response.writeHead(answer.status, answer.headers).end(answer.body);
  }).on("connection", () => this.connections++);

  static async start(): Promise<Receiver> {
    const receiver = new Receiver();
    await once(receiver.#server.listen(0, "127.0.0.1"), "listening");
    receiver.url = `http://127.0.0.1:${(receiver.#server.address() as AddressInfo).port}`;
    return receiver;
  }

  get bodies(): string[] {
    return this.requests.map(({ text }) => text);
  }

  /** The next answers, in order. */
  answer(...answers: Answer[]): void {
    this.#answers.push(...answers);
  }

  /** Waits for the `count`-th request, and gives it. */
  async received(count: number): Promise<Received> {
    while (this.requests.length < count) await once(this.#events, "request");
    return this.requests[count - 1] as Received;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#server.close().closeAllConnections();
  }
}

import { type Api, createApi } from "./api.ts";
import { BatchSender } from "./batch-sender.ts";
import { type ConsumeOptions, consume, type Handler } from "./consume.ts";
import { bodyFields } from "./message-body.ts";
import { type Connection, queuePath, type Section, Transport } from "./transport.ts";
import type { Body, ExtendOptions, Message, OnManager, ReceiveOptions, ReleaseOptions, SendOptions } from "./types.ts";

/** A connection that died while the machine slept gives no error, so a receive times out this long after its wait. */
const RECEIVE_GRACE_SECONDS = 30;

export interface SignalboxOptions extends Connection {
  /**
   * How long `send` or `publish` retries a failure that may pass. 30 by default. With 0 it neither retries nor makes up
   * keys.
   */
  retrySeconds?: number;
}

/** An idempotency key. It begins with the time, so that the server's index of keys grows at one end. */
function newKey(): string {
  return `${Date.now().toString(36)}-${crypto.randomUUID()}`;
}

/** One tenant's queues and settings. Every failure is a `SignalboxError`. */
export class Signalbox {
  /** Every operation of the service, typed: `api.queues.put.mutate({ name: "orders" })`. */
  readonly api: Api;
  readonly #transport: Transport;
  readonly #retryMs: number;
  readonly #senders = new Map<string, BatchSender>();

  constructor({ retrySeconds = 30, ...connection }: SignalboxOptions) {
    this.#transport = new Transport(connection);
    this.#retryMs = retrySeconds * 1000;
    this.api = createApi(this.#transport);
  }

  /** Gives the message's id once it is on disk. Calls made together share a request, and keep their order. */
  send(queue: string, body: Body, options: SendOptions = {}): Promise<string> {
    return this.#enqueue("queues", queue, body, options);
  }

  /** Like `send`, but for a topic. With `customer`, the message also reaches that customer's subscriptions. */
  publish(topic: string, body: Body, options: SendOptions = {}): Promise<string> {
    return this.#enqueue("topics", topic, body, options);
  }

  /** Leases up to `max` messages, waiting up to `waitSeconds` for the first. */
  async receive(queue: string, { signal, ...options }: ReceiveOptions = {}): Promise<Message[]> {
    const limits = { signal, timeoutMs: ((options.waitSeconds ?? 0) + RECEIVE_GRACE_SECONDS) * 1000 };
    const path = queuePath(queue, "receive");
    return (await this.#transport.request<{ messages: Message[] }>("POST", path, JSON.stringify(options), limits))
      .messages;
  }

  async ack(queue: string, receipts: string[], options?: OnManager): Promise<void> {
    await this.#settle(queue, "ack", receipts, options);
  }

  async release(queue: string, receipts: string[], options?: ReleaseOptions): Promise<void> {
    await this.#settle(queue, "release", receipts, options);
  }

  async extend(queue: string, receipts: string[], options?: ExtendOptions): Promise<void> {
    await this.#settle(queue, "extend", receipts, options);
  }

  /** Handles messages until `signal` aborts. It outlasts outages, and rejects only if it is refused for good. */
  consume(queue: string, handler: Handler, options: ConsumeOptions = {}): Promise<void> {
    return consume(this, queue, handler, options);
  }

  /** Any REST call that takes and gives JSON. */
  request<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    return this.#transport.request(method, path, body && JSON.stringify(body));
  }

  /** Finishes the sends that are under way, and closes the connections. Idle ones do not keep a process alive. */
  async close(): Promise<void> {
    await Promise.all([...this.#senders.values()].map(({ finished }) => finished));
    await this.#transport.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #enqueue(section: Section, name: string, body: Body, { manager, ...options }: SendOptions): Promise<string> {
    return new Promise((resolve, reject) => {
      const fields = bodyFields(body);
      const json = JSON.stringify({
        ...options,
        ...fields,
        contentType: options.contentType ?? fields.contentType,
        idempotencyKey: options.idempotencyKey ?? (this.#retryMs > 0 ? newKey() : undefined),
      });
      const path = queuePath(name, "messages/batch", manager, section);
      const sender =
        this.#senders.get(path) ?? new BatchSender(this.#transport, path, () => this.#senders.delete(path));
      this.#senders.set(path, sender);
      sender.add({ json, deadline: performance.now() + this.#retryMs, resolve, reject });
    });
  }

  async #settle(queue: string, verb: string, receipts: string[], options?: object): Promise<void> {
    if (receipts.length > 0) await this.request("POST", queuePath(queue, verb), { ...options, receipts });
  }
}

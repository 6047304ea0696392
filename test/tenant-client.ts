import { createTRPCClient, httpLink, type TRPCClient } from "@trpc/client";
import type { inferRouterInputs, inferRouterOutputs } from "@trpc/server";
import type { AppRouter } from "../server/interfaces/routers/app-router.ts";
import type { Receiver } from "./receiver.ts";

export type Inputs = inferRouterInputs<AppRouter>;
type Outputs = inferRouterOutputs<AppRouter>;

export interface RestAnswer {
  status: number;
  headers: Headers;
  // biome-ignore lint/suspicious/noExplicitAny: a test reads what it expects of the answer
  body: any;
}

export interface WebhookTrigger extends Partial<Inputs["triggers"]["put"]> {
  queue: string;
  conditions?: string[];
  endpoint?: Partial<Inputs["endpoints"]["put"]>;
}

/** A tenant, as seen with one token through one server. */
export class TenantClient {
  readonly api: TRPCClient<AppRouter>;
  readonly token: string;
  readonly receiver: Receiver;
  readonly #url: () => string;

  constructor(url: () => string, token: string, receiver: Receiver) {
    this.#url = url;
    this.token = token;
    this.receiver = receiver;
    const headers = { authorization: `Bearer ${token}` };
    this.api = createTRPCClient<AppRouter>({
      links: [httpLink({ url: "/trpc", headers, fetch: (path, init) => fetch(url() + path, init as RequestInit) })],
    });
  }

  get url(): string {
    return this.#url();
  }

  /** An object is sent as JSON; text and bytes as they are. */
  async rest(
    method: string,
    path: string,
    body?: object | string | Buffer,
    headers: Record<string, string> = {},
  ): Promise<RestAnswer> {
    const raw = body === undefined || typeof body === "string" || Buffer.isBuffer(body);
    const response = await fetch(this.url + path, {
      method,
      headers: {
        authorization: `Bearer ${this.token}`,
        ...(!raw && { "content-type": "application/json" }),
        ...headers,
      },
      body: raw ? (body as BodyInit | undefined) : JSON.stringify(body),
    });
    const text = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      body: response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text,
    };
  }

  async queue(name: string, settings: Partial<Inputs["queues"]["put"]> = {}): Promise<void> {
    await this.api.queues.put.mutate({ name, ...settings });
  }

  /** Makes an endpoint at the receiver's `/NAME`, a rule and a trigger, all with one name, and the queue if it is missing. */
  async webhookTrigger({
    conditions,
    endpoint,
    name,
    ...trigger
  }: WebhookTrigger): Promise<Outputs["endpoints"]["put"]> {
    const own = name ?? trigger.queue;
    const queue = { name: trigger.queue, manager: trigger.manager };
    await this.api.queues.get.query(queue).catch(() => this.api.queues.put.mutate(queue));
    const made = await this.api.endpoints.put.mutate({ name: own, url: `${this.receiver.url}/${own}`, ...endpoint });
    await this.api.rules.put.mutate({ name: own, conditions, action: { type: "webhook", endpoint: own } });
    await this.api.triggers.put.mutate({ name: own, rules: [own], ...trigger });
    return made;
  }

  /** One batch. Gives the ids. */
  async put(queue: string, ...messages: (string | Inputs["queues"]["send"]["messages"][number])[]): Promise<string[]> {
    const batch = messages.map((message) => (typeof message === "string" ? { body: message } : message));
    return (await this.api.queues.send.mutate({ name: queue, messages: batch })).ids;
  }

  async receive(
    queue: string,
    options: Partial<Inputs["readers"]["receive"]> = {},
  ): Promise<Outputs["readers"]["receive"]["messages"]> {
    return (await this.api.readers.receive.mutate({ name: queue, max: 100, ...options })).messages;
  }

  async ack(queue: string, ...messages: { receipt: string; manager: string }[]): Promise<void> {
    await this.api.readers.ack.mutate({
      name: queue,
      manager: messages[0]?.manager,
      receipts: messages.map(({ receipt }) => receipt),
    });
  }

  /** Receives and acks until nothing is left, and gives the messages in order. */
  async drain(queue: string, manager?: string): Promise<Outputs["readers"]["receive"]["messages"]> {
    const messages = await this.receive(queue, { manager, max: 1000 });
    if (messages.length === 0) return [];
    await this.ack(queue, ...messages);
    return [...messages, ...(await this.drain(queue, manager))];
  }

  async depth(name: string, manager?: string): Promise<number> {
    return (await this.api.queues.get.query({ name, manager })).depth;
  }
}

import { EventEmitter, once } from "node:events";
import pg from "pg";
import { Database } from "../cli/outbox/database.ts";
import { install } from "../cli/outbox/install.ts";
import { relay } from "../cli/outbox/relay.ts";
import { Signalbox } from "../client/index.ts";
import type { TenantClient } from "./tenant-client.ts";

/** Stands between a relay and the server for each put. It can hold the request back, or lose the answer. */
export type Meddle = (send: () => Promise<unknown>) => Promise<unknown>;

/** A relay in the test's own process. */
export class TestRelay {
  readonly ended: Promise<void>;
  readonly lines: string[] = [];
  readonly #events = new EventEmitter();
  readonly #stop = new AbortController();

  constructor(url: string, tenant: TenantClient, meddle: Meddle = (send) => send()) {
    const database = new Database(url);
    const client = new Signalbox({ url: tenant.url, token: tenant.token });
    const request = client.request.bind(client);
    client.request = <Answer>(method: string, path: string, body?: object) =>
      (path.endsWith("/put")
        ? meddle(() => request(method, path, body))
        : request(method, path, body)) as Promise<Answer>;
    const log = (line: string): void => void this.#events.emit("line", this.lines.push(line));
    this.ended = relay({ database, client, log, signal: this.#stop.signal }).finally(() =>
      Promise.all([database.close(), client.close()]),
    );
  }

  async said(text: string): Promise<void> {
    while (!this.lines.some((line) => line.includes(text))) await once(this.#events, "line");
  }

  /** What is under way is finished first. */
  stop(): Promise<void> {
    this.#stop.abort();
    return this.ended;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop().catch(() => undefined);
  }
}

/** An application's connection, to a database whose outbox has just been installed anew. */
export async function openApplication(url: string): Promise<pg.Client> {
  const client = await new pg.Client(url).on("error", () => undefined).connect();
  await client.query("drop table if exists signalbox_outbox");
  const database = new Database(url);
  await install(database).finally(() => database.close());
  return client;
}

/** Takes this many messages off the queue, waiting for them to come. */
export async function take(tenant: TenantClient, queue: string, count: number): ReturnType<TenantClient["receive"]> {
  if (count === 0) return [];
  const messages = await tenant.receive(queue, { max: Math.min(count, 1000), waitSeconds: 60 });
  await tenant.ack(queue, ...messages);
  return [...messages, ...(await take(tenant, queue, count - messages.length))];
}

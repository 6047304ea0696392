import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type Inputs, Signalbox } from "../../client/index.ts";
import { COMMAND } from "../pipelines/installation.ts";
import type { Tenant } from "../pipelines/tenant.ts";

const BATCH = 1000;
const BATCH_BYTES = 8 * 2 ** 20;
const PATIENCE_MS = 300_000;

export type Batch = Inputs["queues"]["send"]["messages"];

/** Orders that all differ. One in ten is large, and one in four is labelled as a refund. */
export function orders(count: number, correlationId?: string, bytes = 220): Batch {
  return Array.from({ length: count }, (_, index) => {
    const order = { id: index, total: index % 10 === 0 ? 250 : 20, note: "" };
    const room = bytes - JSON.stringify(order).length;
    return {
      body: JSON.stringify({ ...order, note: randomBytes(room).toString("base64url").slice(0, room) }),
      contentType: "application/json",
      label: index % 4 === 0 ? "order.refunded" : "order.placed",
      correlationId,
    };
  });
}

export function expectCount(what: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`Expected ${expected} ${what}, but found ${actual}.`);
}

export async function inParallel<Item>(items: Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
  const shared = items.values();
  const worker = async (): Promise<void> => {
    for (const item of shared) await work(item);
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}

export async function until(what: string, isDone: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(10);
  }
}

/** Someone with a tenant's token, the SDK and the command line. */
export class User extends Signalbox {
  readonly tenant: Tenant;

  constructor(tenant: Tenant) {
    super({ url: tenant.installation.url, token: tenant.token });
    this.tenant = tenant;
  }

  /** Runs the command line, and gives what it printed. */
  async run(args: string[], input = ""): Promise<string> {
    const env = { ...process.env, SIGNALBOX_URL: this.tenant.installation.url, SIGNALBOX_TOKEN: this.tenant.token };
    const running = promisify(execFile)(process.execPath, [COMMAND, ...args], { env, maxBuffer: Infinity });
    running.child.stdin?.end(input);
    return (await running).stdout;
  }

  async putAll(name: string, messages: Batch): Promise<void> {
    const each = Math.min(BATCH, Math.floor(BATCH_BYTES / (messages[0]?.body?.length ?? 1)));
    for (let start = 0; start < messages.length; start += each) {
      await this.api.queues.send.mutate({ name, messages: messages.slice(start, start + each) });
    }
  }

  /** Receives that many messages, and acks or releases them. */
  async take(queue: string, count: number, settle: "ack" | "release"): Promise<void> {
    for (let left = count; left > 0; ) {
      const max = Math.min(left, BATCH);
      const receipts = (await this.receive(queue, { max, waitSeconds: 5 })).map(({ receipt }) => receipt);
      if (receipts.length === 0) throw new Error(`${left} messages are missing from ${queue}.`);
      left -= receipts.length;
      await this[settle](queue, receipts);
    }
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "./account.ts";
import { GROUPS } from "./streams.ts";

const MAX_BATCH = 200;
const REQUEST_TIMEOUT_MS = 3000;
const PADDING = "x".repeat(200);

/** Producers and readers that behave as a careful user's would: they try the other server, with the same keys. */
export class Traffic {
  /** Answers that no fault excuses. */
  readonly surprises: string[] = [];
  stopped = false;
  readonly #urls: string[];
  readonly #token: string;
  #turn = 0;

  constructor(urls: string[], token: string) {
    this.#urls = urls;
    this.#token = token;
  }

  /** Puts in order, keeping up with `due()`, until `done()`. */
  async produce(account: Account, due: () => number, done: () => boolean): Promise<void> {
    const { name, webhook } = account.stream;
    while (!this.stopped && !(done() && account.acknowledged >= due())) {
      const from = account.acknowledged;
      const messages = Array.from({ length: Math.min(MAX_BATCH, Math.ceil(due() - from)) }, (_, index) => ({
        body: JSON.stringify({ n: from + index, padding: PADDING }),
        idempotencyKey: `${from + index}`,
        group: webhook?.order === "group" ? `${(from + index) % GROUPS}` : undefined,
      }));
      if (messages.length > 0 && (await this.#post(name, "messages/batch", { messages })))
        account.acknowledged += messages.length;
      if (messages.length < MAX_BATCH) await sleep(25);
    }
  }

  /** Receives and acks, until a receive comes back empty or the traffic stops. */
  async drain(account: Account, waitSeconds: number): Promise<void> {
    const { name } = account.stream;
    for (;;) {
      const answer = await this.#post<{ messages: { body: string; receipt: string }[] }>(name, "receive", {
        max: 500,
        waitSeconds,
        leaseSeconds: 5,
      });
      if (!answer?.messages.length) return;
      for (const { body } of answer.messages) account.read.add(JSON.parse(body).n);
      await this.#post(name, "ack", { receipts: answer.messages.map(({ receipt }) => receipt) });
    }
  }

  async #post<Answer>(queue: string, verb: string, body: object): Promise<Answer | undefined> {
    while (!this.stopped) {
      try {
        const response = await fetch(`${this.#urls[this.#turn++ % this.#urls.length]}/v1/queues/${queue}/${verb}`, {
          method: "POST",
          headers: { authorization: `Bearer ${this.#token}` },
          body: JSON.stringify(body),
          signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
        });
        const answer = (await response.json()) as Answer & { code?: string };
        if (response.ok || answer.code === "stale_receipt") return answer;
        if (response.status !== 503) this.surprises.push(`${verb} on ${queue}: ${JSON.stringify(answer)}`);
      } catch {
        // The server is dead or frozen.
      }
      await sleep(50);
    }
  }
}

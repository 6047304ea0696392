import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "./account.ts";
import { ASKING } from "./acknowledgements.ts";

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
  readonly #underWay = new Set<Promise<unknown>>();
  #turn = 0;

  constructor(urls: string[], token: string) {
    this.#urls = urls;
    this.#token = token;
  }

  /** Puts in order, keeping up with `due()`, until `done()`. */
  async produce(account: Account, due: () => number, done: () => boolean): Promise<void> {
    const { name, groups, delaySeconds, ttlSeconds, optionsOf, asksToHear, subscribers } = account.stream;
    const path = `${subscribers ? "topics" : "queues"}/${name}/messages/batch`;
    while (!this.stopped && !(done() && account.acknowledged >= due())) {
      const from = account.acknowledged;
      const numbers = Array.from({ length: Math.min(MAX_BATCH, Math.ceil(due() - from)) }, (_, index) => from + index);
      const messages = numbers.map((n) => {
        const delay = delaySeconds?.(n) || undefined;
        if (delay) account.notBefore.set(n, Date.now() + delay * 1000);
        const [body, group] = [JSON.stringify({ n, padding: PADDING }), groups && `${n % groups}`];
        const options = { contentType: "application/json", ...(asksToHear && ASKING), ...optionsOf?.(n) };
        return { body, group, idempotencyKey: `${n}`, delaySeconds: delay, ttlSeconds, ...options };
      });
      if (messages.length > 0) {
        const answer = await this.send<{ ids?: string[] }>("POST", path, { messages });
        account.ids.push(...(answer?.ids ?? []));
      }
      if (messages.length < MAX_BATCH) await sleep(25);
    }
  }

  /** Receives and acks, until a receive comes back empty or the traffic stops. */
  async drain(account: Account, waitSeconds: number): Promise<void> {
    const path = `queues/${account.stream.name}`;
    for (;;) {
      const wanted = { max: 500, waitSeconds, leaseSeconds: 5 };
      const answer = await this.send<{ messages: { body: string; receipt: string }[] }>(
        "POST",
        `${path}/receive`,
        wanted,
      );
      if (!answer?.messages.length) return;
      for (const { body } of answer.messages)
        account.note(JSON.parse(body).n, { by: "reader", at: Date.now(), succeeded: true });
      await this.send("POST", `${path}/ack`, { receipts: answer.messages.map(({ receipt }) => receipt) });
    }
  }

  /** Tries until it is answered, or the traffic stops. */
  async send<Answer>(method: string, path: string, body?: object): Promise<Answer | undefined> {
    while (!this.stopped) {
      const trying = this.tryOnce<Answer>(`${this.#urls[this.#turn++ % this.#urls.length]}`, method, path, body);
      this.#underWay.add(trying);
      const answer = await trying;
      this.#underWay.delete(trying);
      if (answer) return answer;
      await sleep(50);
    }
  }

  /** Resolves when the requests that are under way now have ended, and their answers are in the accounts. */
  async settle(): Promise<void> {
    await Promise.all(this.#underWay);
    await sleep(0);
  }

  async tryOnce<Answer>(url: string, method: string, path: string, body?: object): Promise<Answer | undefined> {
    try {
      const response = await fetch(`${url}/v1/${path}`, {
        method,
        headers: { authorization: `Bearer ${this.#token}` },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
      const answer = (await response.json()) as Answer & { code?: string };
      // An earlier try may have had its effect.
      const done = answer.code === (method === "DELETE" ? "not_found" : "stale_receipt");
      if (response.ok || done) return answer;
      if (response.status !== 503) this.surprises.push(`${method} ${path}: ${JSON.stringify(answer)}`);
    } catch {
      // The server is dead or frozen.
    }
  }
}

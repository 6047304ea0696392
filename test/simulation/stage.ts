import { itemsOf, naming } from "../batches.ts";
import { loseNextCommitAnswer, loseNoMoreAnswers } from "../faults.ts";
import type { Answer, Received } from "../receiver.ts";
import type { RestAnswer, TenantClient } from "../tenant-client.ts";
import type { Cluster } from "./cluster.ts";
import type { Batching, CommonMessage, CommonStep, End } from "./story.ts";

/** A message's body is its number. */
export interface Numbered extends CommonMessage {
  number: number;
  id: string;
  /** The clock before the put. */
  at: number;
  /** Someone asked to skip, erase or purge it, which may overrule a call. */
  overruled?: boolean;
}

/** One message's part in a call. `began` and `ended` count events at the receiver. */
export interface Call {
  /** What a receiver drops repeats by: the item's id in a batch, and otherwise the same as `webhookId`. */
  id: string;
  webhookId: string;
  /** The trigger or the subscription. */
  caller: string;
  number: number;
  at: number;
  began: number;
  ended?: number;
  status?: number;
}

/** What was seen from outside. */
export interface Seen<Sent> {
  tenantId: number;
  sent: Sent[];
  calls: Call[];
  killed: boolean;
  complaints: string[];
}

export const WEBHOOK = { retry: { delaysSeconds: [1, 2] }, timeoutSeconds: 300 };
export const DEAD_LETTERS = "SYSTEM.DEAD.LETTER";

/** What every story is played with: a tenant on the cluster, the receiver, the clock and the faults. */
export class Stage<Sent extends Numbered> {
  readonly seen: Seen<Sent>;
  readonly clients: TenantClient[];
  readonly cluster: Cluster;
  /** What every put has, whatever the story. */
  commonOptionsOf: (sent: Numbered) => object = () => ({});
  readonly #underWay: Promise<unknown>[] = [];
  readonly #held: { calls: Call[]; request: Received }[] = [];
  readonly #batching: Batching | undefined;
  #events = 0;
  #ending = false;

  constructor(
    cluster: Cluster,
    { tenantId, clients }: Awaited<ReturnType<Cluster["addTenant"]>>,
    batching: Batching | undefined,
  ) {
    this.#batching = batching;
    this.cluster = cluster;
    this.clients = clients;
    this.seen = { tenantId, sent: [], calls: [], killed: false, complaints: [] };
    cluster.world.receiver.respond = (request) => this.#respond(request);
  }

  /** The `batch` setting of every webhook. */
  get batch(): object | undefined {
    return this.#batching && { max: this.#batching.max, waitSeconds: this.#batching.waitSeconds };
  }

  urlFor(caller: string): string {
    return `${this.cluster.world.receiver.url}/${this.seen.tenantId}/${caller}`;
  }

  /** Takes the steps. From then on no answer is lost, and every call succeeds. */
  async play<Step>({ steps, end }: { steps: Step[]; end?: End }, take: (step: Step) => Promise<void>): Promise<void> {
    for (const [index, step] of steps.entries()) {
      if (end?.before === index) {
        this.seen.killed = end.how === "kill";
        const { gone } = await this.cluster.replace(end.worker, end.how);
        if (end.how === "stop") this.beside(gone);
      }
      await take(step);
    }
    this.#ending = true;
    for (const server of this.cluster.world.servers) loseNoMoreAnswers(server);
    while (this.#held.length > 0) this.#answer(0, 204);
    await Promise.all(this.#underWay);
  }

  /** Lets the work run beside later steps. */
  beside(work: Promise<unknown>): void {
    this.#underWay.push(work);
  }

  /** Lost answers and deaths aside, nothing may fail on the server's side. */
  async ask(via: number, method: string, path: string, body: object = {}): Promise<RestAnswer | undefined> {
    const answer = await this.clients[via]?.rest(method, `/v1/${path}`, body).catch(() => undefined);
    if (answer?.status === 500 && !this.seen.killed) this.seen.complaints.push(`${method} ${path} answered 500`);
    return answer && answer.status < 300 ? answer : undefined;
  }

  async insist(via: number, method: string, path: string, body: object = {}): Promise<RestAnswer> {
    for (let tries = 0; tries < 20; tries++) {
      const answer = await this.ask(via, method, path, body);
      if (answer) return answer;
    }
    throw new Error(
      `${method} ${path} was refused: ${JSON.stringify(await this.clients[via]?.rest(method, `/v1/${path}`, body))}`,
    );
  }

  /** Gives the messages their numbers, and counts them as sent. */
  number(planned: Omit<Sent, "number" | "id" | "at">[]): Sent[] {
    const [{ sent }, at] = [this.seen, this.cluster.world.clock.now()];
    const batch = planned.map((it, index) => ({ ...it, number: sent.length + index, id: "", at }) as Sent);
    sent.push(...batch);
    return batch;
  }

  /** Each has a key, so a put whose answer is lost is simply made again. */
  async put(via: number, path: string, batch: Sent[], optionsOf: (sent: Sent) => object): Promise<void> {
    const messages = batch.map((sent) => {
      const { number, group, priority, delaySeconds, ttlSeconds } = sent;
      const common = { body: `${number}`, idempotencyKey: `key-${number}`, group, priority, delaySeconds, ttlSeconds };
      return { ...common, ...this.commonOptionsOf(sent), ...optionsOf(sent) };
    });
    const { ids } = (await this.insist(via, "POST", `${path}/messages/batch`, { messages })).body;
    batch.forEach((sent, index) => {
      if (sent.id && sent.id !== ids[index])
        this.seen.complaints.push(`the key of ${sent.number} made a second message`);
      sent.id = ids[index];
    });
  }

  /** `queue` is where the story's messages are put. */
  async take(step: CommonStep, queue: string): Promise<void> {
    const { cluster } = this;
    if (step.do === "answer") this.#answer(step.pick, step.status);
    else if (step.do === "advance") cluster.world.clock.advance(step.seconds * 1000);
    else if (step.do === "recover") await this.#recover(step, queue);
    else if (step.do === "loseAnswer") loseNextCommitAnswer(cluster.server(step.via));
    else
      for (let left = step.breaths; left > 0; left--) await cluster.server((step.via + left) % 2).services.sweep.run();
  }

  #recover({ how, pick, via }: Extract<CommonStep, { do: "recover" }>, queue: string): Promise<unknown> | undefined {
    const { sent } = this.seen;
    const one = sent[pick % sent.length];
    if (!one) return undefined;
    if (how === "redrive") return this.ask(via, "POST", `queues/${DEAD_LETTERS}/redrive`);
    if (how === "retry") return this.ask(via, "POST", `messages/${one.id}/retry`);
    for (const other of how === "purge" ? sent : [one]) other.overruled = true;
    if (how === "purge") return this.ask(via, "POST", `queues/${queue}/purge`);
    if (how === "erase") return this.ask(via, "POST", "messages/erase", { id: one.id });
    return this.ask(via, "POST", `messages/${one.id}/skip`, { queue });
  }

  #respond(request: Received): Answer {
    const [, tenantId, caller = ""] = request.path.split("/");
    if (Number(tenantId) !== this.seen.tenantId) return 204;
    const [at, began] = [this.cluster.world.clock.now(), ++this.#events];
    const webhookId = `${request.headers["webhook-id"]}`;
    const items = this.#batching ? itemsOf(request) : [{ id: webhookId, body: request.text }];
    const calls = items.map(({ id, body }): Call => ({ id, webhookId, caller, number: Number(body), at, began }));
    const planned = calls.map(({ number }) => {
      const earlier = this.seen.calls.filter((call) => call.number === number && call.caller === caller).length;
      return this.#ending ? undefined : this.seen.sent[number]?.answers[earlier];
    });
    this.seen.calls.push(...calls);
    if (planned.includes("hold")) {
      this.#held.push({ calls, request });
      return "hold";
    }
    const failing = calls.filter((_, index) => planned[index]);
    const names = failing.length > 0 && this.#batching?.namesItems;
    const status = failing.length > 0 ? 500 : 204;
    const ended = ++this.#events;
    for (const call of calls) Object.assign(call, { status: names && !failing.includes(call) ? 204 : status, ended });
    return names ? naming(failing) : status;
  }

  #answer(pick: number, status: number): void {
    for (const { calls, request } of this.#held.splice(pick % this.#held.length, 1)) {
      const ended = ++this.#events;
      for (const call of calls) Object.assign(call, { status, ended });
      request.response.writeHead(status).end();
    }
  }
}

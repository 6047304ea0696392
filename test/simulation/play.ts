import { loseNextCommitAnswer, loseNoMoreAnswers } from "../faults.ts";
import type { Answer, Received } from "../receiver.ts";
import type { RestAnswer, TenantClient } from "../tenant-client.ts";
import type { Cluster } from "./cluster.ts";
import type { PlannedMessage, Step, Story } from "./story.ts";

/** A message's body is its number. */
export interface Sent extends PlannedMessage {
  number: number;
  id: string;
  /** The clock before the put. */
  at: number;
  /** Someone asked to skip, erase or purge it, which may overrule a call. */
  overruled?: boolean;
}

/** `began` and `ended` count events at the receiver. */
export interface Call {
  trigger: string;
  number: number;
  at: number;
  began: number;
  ended?: number;
  status?: number;
}

/** What was seen from outside. */
export interface Observed {
  tenantId: number;
  sent: Sent[];
  calls: Call[];
  /** The settings that changed at least once. */
  toggled: Set<string>;
  killed: boolean;
  complaints: string[];
}

const RETRY = { delaysSeconds: [1, 2] };
const DEAD_LETTERS = "SYSTEM.DEAD.LETTER";
/** Enough for the longest lease, and then for a chain of failing messages to use up their retries one after another. */
const LAST_ROUNDS = 400;

/** Plays one story against a cluster, then lets all the work finish. */
export class Play {
  readonly seen: Observed;
  readonly #cluster: Cluster;
  readonly #story: Story;
  readonly #clients: TenantClient[];
  readonly #underWay: Promise<unknown>[] = [];
  readonly #held: { call: Call; request: Received }[] = [];
  readonly #leases: { receipt: string }[] = [];
  readonly #commands: { receipt: string }[] = [];
  readonly #on: Record<string, boolean>;
  #events = 0;
  #reorderings = 0;
  /** A redriven message goes to the back, whatever its number. */
  #redriven = false;
  #ending = false;

  constructor(cluster: Cluster, story: Story, { tenantId, clients }: Awaited<ReturnType<Cluster["addTenant"]>>) {
    this.#cluster = cluster;
    this.#story = story;
    this.#clients = clients;
    this.#on = { main: story.startsEnabled, peek: story.withPeek, serialized: story.serialized };
    this.seen = {
      tenantId,
      sent: [],
      calls: [],
      toggled: new Set(),
      killed: false,
      complaints: [],
    };
  }

  async run(): Promise<void> {
    const { steps, end } = this.#story;
    this.#cluster.world.receiver.respond = (request) => this.#respond(request);
    await this.#setUp();
    for (const [index, step] of steps.entries()) {
      if (end?.before === index) {
        this.seen.killed = end.how === "kill";
        const { gone } = await this.#cluster.replace(end.worker, end.how);
        if (end.how === "stop") this.#underWay.push(gone);
      }
      await this.#take(step);
    }
    await this.#finish();
    if (this.#story.remade && this.seen.complaints.length === 0) await this.#remake();
  }

  /** Lost answers and deaths aside, nothing may fail on the server's side. */
  async #ask(via: number, method: string, path: string, body: object = {}): Promise<RestAnswer | undefined> {
    const answer = await this.#clients[via]?.rest(method, `/v1/${path}`, body).catch(() => undefined);
    if (answer?.status === 500 && !this.seen.killed) this.seen.complaints.push(`${method} ${path} answered 500`);
    return answer && answer.status < 300 ? answer : undefined;
  }

  async #insist(via: number, method: string, path: string, body: object): Promise<RestAnswer> {
    for (let tries = 0; tries < 20; tries++) {
      const answer = await this.#ask(via, method, path, body);
      if (answer) return answer;
    }
    throw new Error(
      `${method} ${path} was refused: ${JSON.stringify(await this.#clients[via]?.rest(method, `/v1/${path}`, body))}`,
    );
  }

  async #setUp(): Promise<void> {
    const { processing, serialized, startsEnabled, withPeek } = this.#story;
    const url = `${this.#cluster.world.receiver.url}/${this.seen.tenantId}`;
    const endpoint = (name: string) => ({ name, url: `${url}/${name}`, retry: RETRY, timeoutSeconds: 300 });
    const command = { type: "command", initiationQueue: "init", program: "run", retry: RETRY };
    const file = {
      version: 1,
      queues: [{ name: "q", backoutThreshold: 3 }, { name: "out" }, { name: "init" }],
      endpoints: [endpoint("main"), endpoint("peek")],
      rules: [
        {
          name: "guard",
          conditions: ['label == "undecidable" && 1 / (priority - priority) > 0'],
          action: command,
          stop: true,
        },
        { name: "command", conditions: ['label == "command"'], action: command },
        { name: "main", conditions: ['label != "rare"'], action: { type: "webhook", endpoint: "main" } },
        { name: "forward", conditions: ['label == "forward"'], action: { type: "forward", queues: ["out"] } },
        { name: "peek", action: { type: "webhook", endpoint: "peek" } },
      ],
      triggers: [
        {
          name: "main",
          queue: "q",
          rules: ["guard", "command", "main", "forward"],
          processing,
          serialized,
          enabled: startsEnabled,
        },
        { name: "peek", queue: "q", rules: ["peek"], processing: "peek", enabled: withPeek },
      ],
    };
    await this.#insist(0, "POST", "configuration/apply", { file: JSON.stringify(file) });
  }

  #respond(request: Received): Answer {
    const [, tenantId, trigger = ""] = request.path.split("/");
    if (Number(tenantId) !== this.seen.tenantId) return 204;
    const number = Number(request.text);
    const earlier = this.seen.calls.filter((call) => call.number === number && call.trigger === trigger).length;
    const call: Call = { trigger, number, at: this.#cluster.world.clock.now(), began: ++this.#events };
    this.seen.calls.push(call);
    const planned = this.#ending ? undefined : this.seen.sent[number]?.answers[earlier];
    if (planned === "hold") {
      this.#held.push({ call, request });
      return "hold";
    }
    Object.assign(call, { status: planned ? 500 : 204, ended: ++this.#events });
    return call.status as number;
  }

  #answer(pick: number, status: number): void {
    for (const { call, request } of this.#held.splice(pick % this.#held.length, 1)) {
      Object.assign(call, { status, ended: ++this.#events });
      request.response.writeHead(status).end();
    }
  }

  /** Each has a key, so a put whose answer is lost is simply made again. */
  async #put(via: number, batch: Sent[]): Promise<void> {
    const messages = batch.map(({ number, group, priority, delaySeconds, ttlSeconds, rare, also }) => ({
      ...{ body: `${number}`, label: rare ? "rare" : also, idempotencyKey: `key-${number}` },
      ...{ group, priority, delaySeconds, ttlSeconds },
    }));
    const { ids } = (await this.#insist(via, "POST", "queues/q/messages/batch", { messages })).body;
    batch.forEach((sent, index) => {
      if (sent.id && sent.id !== ids[index])
        this.seen.complaints.push(`the key of ${sent.number} made a second message`);
      sent.id = ids[index];
    });
  }

  async #toggle(via: number, what: string): Promise<void> {
    const { reshaped, withPeek, processing } = this.#story;
    if (what === "peek" ? !withPeek : (what === "serialized" || what === "processing") && !reshaped) return;
    const on = !this.#on[what];
    this.#on[what] = on;
    this.seen.toggled.add(what);
    if (what === "fifo") this.#reorderings++;
    const other = { retrieve: "transactional", transactional: "peek", peek: "retrieve" }[processing];
    const [path, change] = {
      main: ["triggers/main", { enabled: on }],
      peek: ["triggers/peek", { enabled: on }],
      serialized: ["triggers/main", { serialized: on }],
      processing: ["triggers/main", { processing: on ? other : processing }],
      wide: ["rules/main", { conditions: on ? [] : ['label != "rare"'] }],
      description: ["rules/main", { description: `${on}` }],
      paused: ["endpoints/main", { paused: on }],
      fifo: ["queues/q", { order: on ? "fifo" : "priority" }],
    }[what] as [string, object];
    await this.#insist(via, "PATCH", path, change);
  }

  /** One answer is in the queue's order, unless that was being changed meanwhile. */
  async #receive({ via, max, leaseSeconds }: Extract<Step, { do: "receive" }>): Promise<void> {
    const reorderings = this.#reorderings;
    const messages = (await this.#ask(via, "POST", "queues/q/receive", { max, leaseSeconds }))?.body.messages ?? [];
    this.#leases.push(...messages);
    if (reorderings !== this.#reorderings || this.#redriven) return;
    const turns = messages.map(({ body, priority }) => Number(body) - (this.#on.fifo ? 0 : priority * 1e6));
    if (turns.some((turn: number, at: number) => turn < turns[at - 1]))
      this.seen.complaints.push("a receive was out of order");
  }

  async #remake(): Promise<void> {
    const put = { messages: [{ body: "0", idempotencyKey: "key-0" }] };
    await this.#insist(0, "PATCH", "triggers/main", { enabled: false });
    await this.#insist(0, "PATCH", "triggers/peek", { enabled: false });
    await this.#insist(1, "DELETE", "queues/q", { force: true });
    await this.#insist(2, "PUT", "queues/q", {});
    await this.#insist(0, "POST", "queues/q/messages/batch", put);
    if ((await this.#clients[1]?.depth("q")) !== 1) this.seen.complaints.push("a key outlived its queue");
  }

  async #takeCommands(via: number): Promise<void> {
    const answer = await this.#ask(via, "POST", "queues/init/receive", { max: 100, leaseSeconds: 600 });
    this.#commands.push(...(answer?.body.messages ?? []));
  }

  async #endCommand(via: number, pick: number, exitCode: number): Promise<void> {
    for (const { receipt } of this.#commands.splice(pick % this.#commands.length, 1)) {
      const outcome = exitCode === 0 ? "succeeded" : "failed";
      await this.#ask(via, "POST", "queues/init/runs/end", { receipt, host: "test", outcome, exitCode });
    }
  }

  #recover({ how, pick, via }: Extract<Step, { do: "recover" }>): Promise<unknown> | undefined {
    const { sent } = this.seen;
    const one = sent[pick % sent.length];
    if (!one) return undefined;
    this.#redriven ||= how === "redrive";
    if (how === "redrive") return this.#ask(via, "POST", `queues/${DEAD_LETTERS}/redrive`);
    if (how === "retry") return this.#ask(via, "POST", `messages/${one.id}/retry`);
    for (const other of how === "purge" ? sent : [one]) other.overruled = true;
    if (how === "purge") return this.#ask(via, "POST", "queues/q/purge");
    if (how === "erase") return this.#ask(via, "POST", "messages/erase", { id: one.id });
    return this.#ask(via, "POST", `messages/${one.id}/skip`, { queue: "q" });
  }

  /** Puts and changes of settings are awaited, so that their order is known. The rest run beside later steps. */
  async #take(step: Step): Promise<void> {
    const { clock } = this.#cluster.world;
    const { via } = step;
    const { sent } = this.seen;
    const beside = (work: Promise<unknown> | undefined) => void this.#underWay.push(Promise.resolve(work));
    if (step.do === "put") {
      const plain = this.#story.plain ? { priority: undefined, delaySeconds: undefined } : {};
      const batch = step.messages.map((planned, index) => ({
        ...{ ...planned, ...plain, also: planned.rare ? undefined : planned.also },
        ...{ number: sent.length + index, id: "", at: clock.now() },
      }));
      sent.push(...batch);
      await this.#put(via, batch);
    } else if (step.do === "putAgain") {
      const last = sent.slice(-1).filter(({ overruled }) => !overruled);
      if (last.length > 0) await this.#put(via, last);
    } else if (step.do === "receive") {
      beside(this.#receive(step));
    } else if (step.do === "ack" || step.do === "release") {
      const receipts = this.#leases.splice(step.pick % this.#leases.length, 2).map(({ receipt }) => receipt);
      if (receipts.length > 0) beside(this.#ask(via, "POST", `queues/q/${step.do}`, { receipts }));
    } else if (step.do === "answer") this.#answer(step.pick, step.status);
    else if (step.do === "takeCommands") beside(this.#takeCommands(via));
    else if (step.do === "endCommand") beside(this.#endCommand(via, step.pick, step.exitCode));
    else if (step.do === "advance") clock.advance(step.seconds * 1000);
    else if (step.do === "toggle") await this.#toggle(via, step.what);
    else if (step.do === "recover") await this.#recover(step);
    else if (step.do === "loseAnswer") loseNextCommitAnswer(this.#cluster.server(via));
    else
      for (let left = step.breaths; left > 0; left--) await this.#cluster.server((via + left) % 2).services.sweep.run();
  }

  /** With every obstacle gone, the triggers and then readers must empty the queue. */
  async #finish(): Promise<void> {
    const { world } = this.#cluster;
    this.#ending = true;
    for (const server of world.servers) loseNoMoreAnswers(server);
    while (this.#held.length > 0) this.#answer(0, 204);
    await Promise.all(this.#underWay);
    if (this.#on.paused) await this.#toggle(0, "paused");
    for (let round = 0; round < LAST_ROUNDS; round++) {
      await world.runUntilIdle();
      const { rows } = await world.services.pool.query(
        `select array_agg(distinct q.name) as queues from delivery d join definition q on q.id = d.queue_id
         where d.tenant_id = $1 and q.name in ('q', 'init')`,
        [this.seen.tenantId],
      );
      const queues: string[] = rows[0].queues ?? [];
      if (queues.length === 0) return;
      if (queues.includes("init")) await this.#takeCommands(2);
      let moved = this.#commands.length > 0;
      while (this.#commands.length > 0) await this.#endCommand(2, 0, 0);
      const answer = await this.#ask(2, "POST", "queues/q/receive", { max: 100 });
      const receipts = [...this.#leases.splice(0), ...(answer?.body.messages ?? [])].map(({ receipt }) => receipt);
      if (receipts.length > 0) await this.#ask(2, "POST", "queues/q/ack", { receipts });
      moved ||= receipts.length > 0;
      if (moved) continue;
      await world.runUntilIdle();
      world.clock.advance(round < 3 ? 5000 : 120_000);
    }
    this.seen.complaints.push("the queue was never emptied");
  }
}

import { checkInvariants } from "../../server/engine/messages/check-invariants.ts";
import { SqsReader } from "./sqs-reader.ts";
import { type Numbered, type Seen, type Stage, WEBHOOK } from "./stage.ts";
import { type PlannedMessage, queueOf, type Step, type Story } from "./story.ts";

export type Sent = Numbered & PlannedMessage;

export interface Observed extends Seen<Sent> {
  /** The settings that changed at least once. */
  toggled: Set<string>;
  /** The messages that SQS gave after it had answered their delete. */
  cameBack: number[];
}

/** Enough for the longest lease, and then for a chain of failing messages to use up their retries one after another. */
const LAST_ROUNDS = 400;

/** Plays one story against a cluster, then lets all the work finish. */
export class Play {
  readonly seen: Observed;
  readonly #stage: Stage<Sent>;
  readonly #story: Story;
  readonly #queue: string;
  #sqs: SqsReader<Sent> | undefined;
  readonly #leases: { receipt: string }[] = [];
  readonly #commands: { receipt: string }[] = [];
  readonly #on: Record<string, boolean>;
  #reorderings = 0;
  /** A redriven message goes to the back, whatever its number. */
  #redriven = false;

  constructor(stage: Stage<Sent>, story: Story) {
    this.#stage = stage;
    this.#story = story;
    this.#queue = queueOf(story);
    this.#on = { main: story.startsEnabled, peek: story.withPeek, serialized: story.serialized };
    this.seen = Object.assign(stage.seen, { toggled: new Set<string>(), cameBack: [] });
  }

  async run(): Promise<void> {
    await this.#setUp();
    await this.#stage.play(this.#story, (step) => this.#take(step));
    // Now, while groups are still half taken.
    const { faults } = await checkInvariants(this.#stage.cluster.world.services.pool, this.seen.tenantId);
    this.seen.complaints.push(...faults);
    this.seen.cameBack = this.#sqs?.cameBack ?? [];
    await this.#finish();
    if (this.#story.remade && this.seen.complaints.length === 0) await this.#remake();
  }

  async #setUp(): Promise<void> {
    const { processing, serialized, startsEnabled, withPeek } = this.#story;
    const endpoint = (name: string) => ({ name, url: this.#stage.urlFor(name), ...WEBHOOK });
    const { batch } = this.#stage;
    const command = { type: "command", initiationQueue: "init", program: "run", retry: WEBHOOK.retry };
    const file = {
      version: 1,
      queues: [{ name: this.#queue, backoutThreshold: 3 }, { name: "out" }, { name: "init" }],
      endpoints: [endpoint("main"), endpoint("peek")],
      rules: [
        {
          name: "guard",
          conditions: ['label == "undecidable" && 1 / (priority - priority) > 0'],
          action: command,
          stop: true,
        },
        { name: "command", conditions: ['label == "command"'], action: command },
        { name: "main", conditions: ['label != "rare"'], action: { type: "webhook", endpoint: "main", batch } },
        { name: "forward", conditions: ['label == "forward"'], action: { type: "forward", queues: ["out"] } },
        { name: "peek", action: { type: "webhook", endpoint: "peek", batch } },
      ],
      triggers: [
        {
          name: "main",
          queue: this.#queue,
          rules: ["guard", "command", "main", "forward"],
          processing,
          serialized,
          enabled: startsEnabled,
        },
        { name: "peek", queue: this.#queue, rules: ["peek"], processing: "peek", enabled: withPeek },
      ],
    };
    await this.#stage.insist(0, "POST", "configuration/apply", { file: JSON.stringify(file) });
    if (!this.#story.sqs) return;
    const { body: key } = await this.#stage.insist(0, "POST", "access-keys", { name: "sqs" });
    this.#sqs = new SqsReader(this.#stage, this.#queue, key);
  }

  #put(via: number, batch: Sent[]): Promise<void> {
    return this.#stage.put(via, `queues/${this.#queue}`, batch, ({ rare, also }) => ({ label: rare ? "rare" : also }));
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
      fifo: [`queues/${this.#queue}`, { order: on ? "fifo" : "priority" }],
    }[what] as [string, object];
    await this.#stage.insist(via, "PATCH", path, change);
  }

  /** One answer is in the queue's order, unless that was being changed meanwhile. */
  async #receive({ via, max, leaseSeconds }: Extract<Step, { do: "receive" }>): Promise<void> {
    const reorderings = this.#reorderings;
    const messages =
      (await this.#stage.ask(via, "POST", `queues/${this.#queue}/receive`, { max, leaseSeconds }))?.body.messages ?? [];
    this.#leases.push(...messages);
    if (reorderings !== this.#reorderings || this.#redriven) return;
    const turns = messages.map(({ body, priority }) => Number(body) - (this.#on.fifo ? 0 : priority * 1e6));
    if (turns.some((turn: number, at: number) => turn < turns[at - 1]))
      this.seen.complaints.push("a receive was out of order");
  }

  async #remake(): Promise<void> {
    const put = { messages: [{ body: "0", idempotencyKey: "key-0" }] };
    await this.#stage.insist(0, "PATCH", "triggers/main", { enabled: false });
    await this.#stage.insist(0, "PATCH", "triggers/peek", { enabled: false });
    await this.#stage.insist(1, "DELETE", `queues/${this.#queue}`, { force: true });
    await this.#stage.insist(2, "PUT", `queues/${this.#queue}`, {});
    await this.#stage.insist(0, "POST", `queues/${this.#queue}/messages/batch`, put);
    if ((await this.#stage.clients[1]?.depth(this.#queue)) !== 1) this.seen.complaints.push("a key outlived its queue");
  }

  async #takeCommands(via: number): Promise<void> {
    const answer = await this.#stage.ask(via, "POST", "queues/init/receive", { max: 100, leaseSeconds: 600 });
    this.#commands.push(...(answer?.body.messages ?? []));
  }

  async #endCommand(via: number, pick: number, exitCode: number): Promise<void> {
    for (const { receipt } of this.#commands.splice(pick % this.#commands.length, 1)) {
      const outcome = exitCode === 0 ? "succeeded" : "failed";
      await this.#stage.ask(via, "POST", "queues/init/runs/end", { receipt, host: "test", outcome, exitCode });
    }
  }

  /** Puts and changes of settings are awaited, so that their order is known. The rest run beside later steps. */
  async #take(step: Step): Promise<void> {
    const [stage, { via }, { sent }] = [this.#stage, step, this.seen];
    if (step.do === "put") {
      const plain = this.#story.plain ? { priority: undefined, delaySeconds: undefined } : {};
      const planned = step.messages.map((it) => ({ ...it, ...plain, also: it.rare ? undefined : it.also }));
      await this.#put(via, stage.number(planned));
    } else if (step.do === "putAgain") {
      const last = sent.slice(-1).filter(({ overruled }) => !overruled);
      if (last.length > 0) await this.#put(via, last);
    } else if (step.do === "receive") {
      const sqs = via === 0 && step.max === 1 ? undefined : this.#sqs;
      stage.beside(sqs ? sqs.receive(via, step.max, Math.floor(step.leaseSeconds)) : this.#receive(step));
    } else if (step.do === "ack" || step.do === "release") {
      const settled = this.#sqs?.[step.do === "ack" ? "delete" : "changeVisibility"](via, step.pick);
      if (settled) stage.beside(settled);
      const receipts = this.#leases.splice(step.pick % this.#leases.length, 2).map(({ receipt }) => receipt);
      if (receipts.length > 0)
        stage.beside(this.#stage.ask(via, "POST", `queues/${this.#queue}/${step.do}`, { receipts }));
    } else if (step.do === "takeCommands") stage.beside(this.#takeCommands(via));
    else if (step.do === "endCommand") stage.beside(this.#endCommand(via, step.pick, step.exitCode));
    else if (step.do === "toggle") await this.#toggle(via, step.what);
    else {
      this.#redriven ||= step.do === "recover" && step.how === "redrive";
      await stage.take(step, this.#queue);
    }
  }

  /** With every obstacle gone, the triggers and then readers must empty the queue. */
  async #finish(): Promise<void> {
    const { world } = this.#stage.cluster;
    if (this.#on.paused) await this.#toggle(0, "paused");
    for (let round = 0; round < LAST_ROUNDS; round++) {
      await world.runUntilIdle();
      const { rows } = await world.services.pool.query(
        `select array_agg(distinct q.name) as queues from delivery d join definition q on q.id = d.queue_id
         where d.tenant_id = $1 and q.name in ($2, 'init')`,
        [this.seen.tenantId, this.#queue],
      );
      const queues: string[] = rows[0].queues ?? [];
      if (queues.length === 0) return;
      if (queues.includes("init")) await this.#takeCommands(2);
      let moved = this.#commands.length > 0;
      while (this.#commands.length > 0) await this.#endCommand(2, 0, 0);
      const answer = await this.#stage.ask(2, "POST", `queues/${this.#queue}/receive`, { max: 100 });
      const receipts = [...this.#leases.splice(0), ...(answer?.body.messages ?? [])].map(({ receipt }) => receipt);
      if (receipts.length > 0) await this.#stage.ask(2, "POST", `queues/${this.#queue}/ack`, { receipts });
      moved ||= receipts.length > 0;
      if (moved) continue;
      await world.runUntilIdle();
      world.clock.advance(round < 3 ? 5000 : 120_000);
    }
    this.seen.complaints.push("the queue was never emptied");
  }
}

import { DEAD_LETTERS, type Numbered, type Stage, WEBHOOK } from "./stage.ts";
import {
  AMPLE_DEPTH,
  CONDITIONS,
  CUSTOMERS,
  LABELS,
  type PlannedPublication,
  type PlannedSubscription,
  type Terms,
  type TopicStep,
  type TopicStory,
} from "./topic-story.ts";

export interface Published extends Numbered, PlannedPublication {
  /** How often its customer had been made again. */
  generation: number;
  /** The subscriptions' terms at each time from its publishing until it was known to be copied. */
  met: Map<Subscriber, Terms>[];
}

/** A subscription from its making to its deletion. Its key is its description, and its URL's end or its queue's name. */
export interface Subscriber extends PlannedSubscription {
  key: string;
  generation: number;
  /** All that it has had, the latest last. */
  allTerms: Terms[];
  deleted?: true;
}

export const TOPIC = "events";
export const CROWD = "crowd";
/** Once every call succeeds, only delays, retries and open breakers take time. */
const LAST_ROUNDS = 40;

/** Plays one story about a topic, then clears every obstacle, so that each subscription gets all that it is owed. */
export class TopicPlay {
  readonly subscribers: Subscriber[] = [];
  readonly #stage: Stage<Published>;
  readonly #story: TopicStory;
  readonly #slots = new Map<number, Subscriber>();
  readonly #generations: Record<string, number> = {};

  constructor(stage: Stage<Published>, story: TopicStory) {
    this.#stage = stage;
    this.#story = story;
  }

  async run(): Promise<void> {
    await this.#setUp();
    await this.#stage.play(this.#story, (step) => this.#take(step));
    await this.#finish();
  }

  async #setUp(): Promise<void> {
    const [stage, { crowd: length = 0, subscriptions: planned }] = [this.#stage, this.#story];
    await stage.insist(0, "PUT", `topics/${TOPIC}`);
    await stage.insist(0, "POST", "customers", { customers: CUSTOMERS.map((name) => ({ name })) });
    if (length > 0) await stage.insist(0, "PUT", `queues/${CROWD}`);
    const crowd = Array.from({ length }, (_, index) => ({
      ...{ name: `${CROWD}-${index}`, description: CROWD, topic: TOPIC, queue: CROWD },
      conditions: [`correlationId == "${CROWD}"`],
    }));
    const subscriptions: object[] = [];
    for (const [slot, plan] of planned.entries())
      subscriptions.push(await this.#prepare(0, slot, this.#add(slot, plan)));
    await stage.insist(0, "POST", "subscriptions", { subscriptions: subscriptions.toSpliced(1, 0, ...crowd) });
  }

  #add(slot: number, plan: PlannedSubscription): Subscriber {
    const generation = this.#generations[`${plan.customer}`] ?? 0;
    const subscriber = { ...plan, key: `s${slot}.${this.subscribers.length}`, generation, allTerms: [plan.terms] };
    this.subscribers.push(subscriber);
    this.#slots.set(slot, subscriber);
    return subscriber;
  }

  #remove(slot: number): void {
    Object.assign(this.#slots.get(slot) ?? {}, { deleted: true });
    this.#slots.delete(slot);
  }

  /** Saves its queue, if it has one, and gives its settings. */
  async #prepare(via: number, slot: number, { key, kind, customer, terms }: Subscriber): Promise<object> {
    const { labels, condition, paused, maxDepth } = terms;
    if (kind === "queue") await this.#stage.insist(via, "PUT", `queues/${key}`, { maxDepth });
    return {
      ...{ name: `s${slot}`, description: key, topic: TOPIC, customer, maxDepth },
      ...{ labels: LABELS[labels].patterns, conditions: CONDITIONS[condition].conditions },
      ...(kind === "queue"
        ? { queue: key }
        : { webhook: { ...WEBHOOK, url: this.#stage.urlFor(key), paused, batch: this.#stage.batch } }),
    };
  }

  async #save(via: number, slot: number, subscriber: Subscriber): Promise<void> {
    await this.#stage.insist(via, "PUT", `subscriptions/s${slot}`, await this.#prepare(via, slot, subscriber));
  }

  #termsNow(): Map<Subscriber, Terms> {
    return new Map(this.#slots.values().map((subscriber) => [subscriber, subscriber.terms]));
  }

  /** A message that had not been copied before the change began may go by the old terms or by the new. */
  async #change(change: () => Promise<unknown>): Promise<void> {
    const { cluster, seen } = this.#stage;
    const { rows } = await cluster.world.services.pool.query(
      `select 'msg_' || replace(message_id::text, '-', '') as id from event
       where tenant_id = $1 and data::jsonb @> '[{"type": "published"}]'`,
      [seen.tenantId],
    );
    await change();
    for (const { id, met } of seen.sent) if (!rows.some((row) => row.id === id)) met.push(this.#termsNow());
  }

  async #edit(via: number, slot: number, edit: (terms: Terms) => Terms): Promise<void> {
    const subscriber = this.#slots.get(slot);
    if (!subscriber) return;
    subscriber.terms = edit(subscriber.terms);
    subscriber.allTerms.push(subscriber.terms);
    await this.#change(() => this.#save(via, slot, subscriber));
  }

  async #unsubscribe(via: number, slot: number): Promise<void> {
    if (!this.#slots.has(slot)) return;
    this.#remove(slot);
    await this.#change(() => this.#stage.insist(via, "DELETE", `subscriptions/s${slot}`));
  }

  async #remakeCustomer(via: number, name: string): Promise<void> {
    for (const [slot, { customer }] of this.#slots) if (customer === name) this.#remove(slot);
    this.#generations[name] = (this.#generations[name] ?? 0) + 1;
    await this.#change(() => this.#stage.insist(via, "DELETE", `customers/${name}`));
    await this.#stage.insist(via, "PUT", `customers/${name}`);
  }

  #publish(via: number, batch: Published[]): Promise<void> {
    return this.#stage.put(via, `topics/${TOPIC}`, batch, ({ label, customer, forCrowd }) => ({
      ...{ label, customer, contentType: "application/json" },
      correlationId: forCrowd ? CROWD : "other",
    }));
  }

  async #take(step: TopicStep): Promise<void> {
    const [stage, { via }] = [this.#stage, step];
    const generationOf = ({ customer }: PlannedPublication): number => this.#generations[`${customer}`] ?? 0;
    if (step.do === "publish") {
      const planned = step.messages.map((it) => ({ ...it, generation: generationOf(it), met: [this.#termsNow()] }));
      await this.#publish(via, stage.number(planned));
    } else if (step.do === "publishAgain") {
      const last = stage.seen.sent.slice(-1).filter((it) => !it.overruled && it.generation === generationOf(it));
      if (last.length > 0) await this.#publish(via, last);
    } else if (step.do === "subscribe") {
      await this.#unsubscribe(via, step.slot);
      await this.#change(() => this.#save(via, step.slot, this.#add(step.slot, step.subscription)));
    } else if (step.do === "edit") await this.#edit(via, step.slot, () => step.terms);
    else if (step.do === "pauseOrResume") await this.#edit(via, step.slot, (it) => ({ ...it, paused: !it.paused }));
    else if (step.do === "unsubscribe") await this.#unsubscribe(via, step.slot);
    else if (step.do === "remakeCustomer") await this.#remakeCustomer(via, step.name);
    else await stage.take(step, TOPIC);
  }

  /** Lets time pass until the topic holds nothing but the copies for paused subscriptions. */
  async #comeToRest(): Promise<void> {
    const { cluster, seen } = this.#stage;
    const paused = Array.from(this.#slots.values()).flatMap(({ key, terms }) => (terms.paused ? key : []));
    for (let round = 0; ; round++) {
      await cluster.world.runUntilIdle();
      const { rows } = await cluster.world.services.pool.query(
        `select coalesce(s.settings->>'description', 'a publication') as key from delivery d
         join definition q on q.id = d.queue_id left join definition s on s.id = (d.data->>'subscription')::int
         where d.tenant_id = $1 and q.name = $2`,
        [seen.tenantId, TOPIC],
      );
      const waiting = rows.find(({ key }) => !paused.includes(key));
      if (!waiting) return;
      if (round === LAST_ROUNDS) return void seen.complaints.push(`${waiting.key} was held up for good`);
      cluster.world.clock.advance(round < 3 ? 5000 : 120_000);
    }
  }

  async #finish(): Promise<void> {
    const stage = this.#stage;
    const { sent } = stage.seen;
    // Every time to live ends now, so that nothing becomes a dead letter after the last redrive.
    await stage.cluster.world.runUntilIdle();
    stage.cluster.world.clock.advance(10_000);
    await this.#comeToRest();
    for (const [slot, { terms }] of this.#slots)
      if (terms.paused || terms.maxDepth < AMPLE_DEPTH)
        await this.#edit(2, slot, () => ({ ...terms, paused: false, maxDepth: AMPLE_DEPTH }));
    await this.#comeToRest();
    if ((await stage.clients[2]?.depth(DEAD_LETTERS)) === 0) return;
    await stage.insist(2, "POST", "messages/redrive", { ids: sent.map(({ id }) => id) });
    await this.#comeToRest();
  }
}

import type { Catalog, TenantFacts } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Delivery, DeliveryKey, Status } from "../messages/delivery.ts";
import { subscriptionOf } from "../messages/delivery-data.ts";
import type { IdempotencyKey } from "../messages/idempotency-keys.ts";
import { type Message, sizeOf } from "../messages/message.ts";
import type { QueueState, WritableState } from "../messages/queue-state.ts";
import type { Step } from "../messages/steps.ts";
import type { OutboxMark } from "../outbox/decide-batch.ts";
import type { ScheduleState } from "../schedules/schedule-state.ts";
import type { ArrivalRow } from "./arrival-rows.ts";
import type { CommitContext } from "./commit-context.ts";
import type { About, Ledger, Row, StateKey } from "./ledger.ts";
import { rowKey } from "./ledger.ts";
import type { Operation } from "./operation.ts";
import type { Query, QueueKey } from "./query.ts";
import { deliveryQuery } from "./query.ts";
import { QueuePlan } from "./queue-plan.ts";
import type { Snapshot } from "./snapshot.ts";

export interface EventRow extends QueueKey {
  messageId: string;
  ended: boolean;
  /** The subscription whose copy it is about, or the audience of a publication. */
  recipient: number | undefined;
  steps: Step[];
}

const byKey = deliveryQuery<DeliveryKey>(
  "delivery-by-key",
  { seq: "int8", side: "int4" },
  "d.seq = k.seq and d.side = k.side limit 1",
);

/** The whole of one commit, in memory. Features see it only as a Ledger, which cannot write a delivery or a state. */
export class Plan implements Ledger {
  readonly now: number;
  readonly context: CommitContext;
  readonly snapshot: Snapshot;
  readonly queues = new Map<number, QueuePlan>();
  /** Puts to queues whose lanes run in other processes, by queue. */
  readonly arrivals = new Map<number, ArrivalRow>();
  /** The settings that the plan has gone by. */
  readonly tenants = new Map<number, TenantFacts>();
  readonly messages = new Map<string, Message>();
  /** Messages that an earlier commit stored, and that an operation has in memory. */
  readonly shared = new Map<string, Message>();
  readonly messageTenants: number[] = [];
  /** The idempotency keys that the plan has used, by queue id and key. */
  readonly keys = new Map<string, IdempotencyKey>();
  /** The outbox batches that the plan has decided, by tenant id and stream. */
  readonly marks = new Map<string, OutboxMark>();
  /** The new states of the schedules that the plan has run, by id. */
  readonly schedules = new Map<number, ScheduleState>();
  readonly events: EventRow[] = [];
  readonly effects: (() => void)[] = [];
  /** Counts changes of every kind, to tell whether an operation that threw left any behind. */
  writes = 0;
  /** The operation that is being applied. */
  operation: Operation<unknown> | undefined;

  constructor(snapshot: Snapshot, context: CommitContext) {
    this.snapshot = snapshot;
    this.context = context;
    this.now = context.clock.now();
  }

  catalog(tenantId: number): Catalog {
    const catalog = this.context.catalogs.cached(tenantId);
    if (catalog.version < 0) this.snapshot.needCatalog(tenantId);
    this.tenants.set(tenantId, catalog.tenant);
    return catalog;
  }

  queue({ tenantId, queueId }: QueueKey): Definition<"queue"> {
    const queue = this.catalog(tenantId).byId("queue", queueId);
    if (!queue) throw new Refusal("not_found", "The queue does not exist.");
    return queue;
  }

  /** Brings a queue up to date with its settings and its arrival rows, before the first use that depends on them. */
  open(tenantId: number, id: number): QueuePlan {
    const { writes, operation } = this;
    let queue = this.queues.get(id);
    if (queue && (queue.arrivals !== "ignored" || !operation)) return queue;
    if (!queue) {
      queue = new QueuePlan({ tenantId, id }, this.snapshot.state(tenantId, id), this.context.claimants.get(id));
      this.queues.set(id, queue);
      if (queue.stored) this.context.adoptSettings(this, queue);
    }
    if (queue.stored && !(operation?.ignoresArrivals && operation.queueId === id))
      this.context.takeInArrivals(this, queue);
    // These writes belong to the plan, and must not count against the operation that happened to open the queue.
    this.writes = writes;
    return queue;
  }

  state({ tenantId, id }: StateKey): QueueState {
    return this.open(tenantId, id).state;
  }

  storedState({ tenantId, id }: StateKey): QueueState | undefined {
    return this.open(tenantId, id).stored?.state;
  }

  /** The state, to be changed in place. */
  edit({ tenantId, id }: StateKey): WritableState {
    const { state } = this.open(tenantId, id);
    this.writes++;
    return state;
  }

  read<Key extends QueueKey, Found>(query: Query<Key, Found>, key: Key): Found[] | undefined {
    this.open(key.tenantId, key.queueId);
    return this.snapshot.rows(query, key);
  }

  changed(delivery: Delivery): boolean {
    return this.open(delivery.tenantId, delivery.queueId).rows.has(rowKey(delivery));
  }

  latest(delivery: Delivery): Delivery | undefined {
    const row = this.open(delivery.tenantId, delivery.queueId).rows.get(rowKey(delivery));
    return row ? (row.current ?? undefined) : delivery;
  }

  changes({ tenantId, id }: StateKey): ReadonlyMap<number, Row> {
    return this.open(tenantId, id).rows;
  }

  find({ tenantId, queueId, seq, side }: DeliveryKey): Delivery | undefined {
    const { rows, state } = this.open(tenantId, queueId);
    const key = rowKey({ seq, side });
    const row = rows.get(key);
    if (row) return row.current ?? undefined;
    return this.context.ownWrites.lease(state, key) ?? this.read(byKey, { tenantId, queueId, seq, side })?.[0];
  }

  insert(delivery: Delivery): Delivery {
    this.#replace(null, delivery);
    return delivery;
  }

  /** `before` must be the latest form of the delivery. Its key cannot change. */
  update(
    before: Delivery,
    changes: (Status | { state?: never }) & Partial<Pick<Delivery, "group" | "data">>,
  ): Delivery {
    const after = { ...before, ...changes } as Delivery;
    this.#replace(before, after);
    return after;
  }

  /** For a shadow, or a change of sides. A message leaves its queue through `endStay`, which writes its history. */
  remove(delivery: Delivery): void {
    this.#replace(delivery, null);
  }

  store(tenantId: number, message: Message): void {
    const { queueId: id } = message.properties;
    const counter = this.arrivals.get(id) ?? this.edit({ tenantId, id });
    counter.storedBytes += sizeOf(message);
    this.writes++;
    this.messages.set(message.id, message);
    this.messageTenants.push(tenantId);
  }

  share(message: Message): void {
    this.shared.set(message.id, message);
  }

  record({ tenantId, queueId, messageId, data }: About, step: Step, ended = false): void {
    this.writes++;
    const recipient = step.type === "published" ? step.audience : data && subscriptionOf(data);
    const last = this.events.at(-1);
    if (last?.messageId === messageId && last.queueId === queueId && last.recipient === recipient && !last.ended) {
      last.steps.push(step);
      last.ended = ended;
    } else this.events.push({ tenantId, queueId, messageId, ended, recipient, steps: [step] });
  }

  afterCommit(effect: () => void): void {
    this.writes++;
    this.effects.push(effect);
  }

  #replace(before: Delivery | null, after: Delivery | null): void {
    const { tenantId, queueId } = (before ?? after) as Delivery;
    const queue = this.open(tenantId, queueId);
    this.writes++;
    queue.replace(before, after);
  }
}

/** The writable side of a ledger. Only the engine may import this file. */
export function planOf(ledger: Ledger): Plan {
  return ledger as Plan;
}

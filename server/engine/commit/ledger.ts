import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { Refusal } from "../../platform/errors.ts";
import { type Delivery, type DeliveryKey, dueAtOf, LANE, placeOf, State } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import { copyOf, type QueueState, stateFrom, tally } from "../messages/queue-state.ts";
import type { Step } from "../messages/steps.ts";
import type { CommitContext } from "./commit-context.ts";
import type { CommitHooks } from "./hooks.ts";
import { deliveryQuery, type Query, type QueueKey } from "./query.ts";
import type { Snapshot } from "./snapshot.ts";
import type { StoredState } from "./stored-state.ts";

/** A delivery as the database has it, and as the plan leaves it. */
export interface Row {
  stored: Delivery | null;
  current: Delivery | null;
}

/** All that a plan does to one queue. */
export interface Page {
  stored: StoredState | undefined;
  state: QueueState;
  /** By `rowKey`. */
  rows: Map<number, Row>;
  /** Sequence numbers that the lane or the channel that holds them is settling. */
  settling: Set<number> | undefined;
  /** By side: the ready deliveries that were asked for and read, and the next to give. */
  supplies: { asked: number; next: number; rows: (Delivery & { limit: number })[] | undefined }[];
  claimed: Delivery[];
  /** Idempotency keys that the plan has used. */
  keys: Map<string, IdempotencyKey> | undefined;
}

export interface IdempotencyKey {
  messageId: string;
  digest: string;
  expiresAt: number;
}

export interface EventRow extends QueueKey {
  messageId: string;
  ended: boolean;
  steps: Step[];
}

const byKey = deliveryQuery<DeliveryKey>(
  "delivery-by-key",
  { seq: "int8", side: "int4" },
  "d.seq = k.seq and d.side = k.side limit 1",
);

export function rowKey({ seq, side }: Pick<DeliveryKey, "seq" | "side">): number {
  return seq * 2 + side;
}

/**
 * The plan for one commit. Operations read and change it synchronously, as if they had the database to themselves.
 * What has not been loaded reads as empty and makes the plan a rehearsal: it is loaded, and the plan is made again.
 * So an operation may run several times, and must change nothing but the ledger.
 */
export class Ledger {
  readonly now: number;
  readonly hooks: readonly CommitHooks[];
  readonly pages = new Map<number, Page>();
  readonly tenantVersions = new Map<number, number>();
  readonly messages = new Map<string, Message>();
  readonly messageTenants: number[] = [];
  readonly events: EventRow[] = [];
  readonly effects: (() => void)[] = [];
  /** Counts changes, to tell whether a refused operation left any behind. */
  writes = 0;
  readonly #snapshot: Snapshot;
  readonly #context: CommitContext;

  constructor(snapshot: Snapshot, context: CommitContext) {
    this.#snapshot = snapshot;
    this.#context = context;
    this.hooks = context.hooks;
    this.now = context.clock.now();
  }

  /** The commit holds only if these settings are still the latest. */
  catalog(tenantId: number): Catalog {
    const catalog = this.#context.catalogs.cached(tenantId);
    if (catalog.version < 0) this.#snapshot.needCatalog(tenantId);
    this.tenantVersions.set(tenantId, catalog.version);
    return catalog;
  }

  queue({ tenantId, queueId }: QueueKey): Definition<"queue"> {
    const queue = this.catalog(tenantId).byId("queue", queueId);
    if (!queue) throw new Refusal("not_found", "The queue does not exist.");
    return queue;
  }

  /** The state of a queue or a channel, to be changed in place. */
  state({ tenantId, id }: { tenantId: number; id: number }): QueueState {
    return this.page(tenantId, id).state;
  }

  page(tenantId: number, id: number): Page {
    let page = this.pages.get(id);
    if (page) return page;
    const stored = this.#snapshot.state(tenantId, id);
    const state = copyOf(stored?.state ?? stateFrom(tenantId, id, 0, {}));
    page = { stored, state, rows: new Map(), settling: undefined, supplies: [], claimed: [], keys: undefined };
    this.pages.set(id, page);
    const { writes } = this;
    if (stored) for (const hook of this.hooks) hook.opening?.(this, state);
    // What the hooks did belongs to the plan, not to the operation that happened to come first.
    this.writes = writes;
    return page;
  }

  /** Rows as the database has them, without this plan's changes. Undefined in a rehearsal. */
  read<Key extends QueueKey, Found>(query: Query<Key, Found>, key: Key): Found[] | undefined {
    this.page(key.tenantId, key.queueId);
    return this.#snapshot.rows(query, key);
  }

  /** Whether this plan has changed or removed a delivery that `read` gave. */
  changed(delivery: Delivery): boolean {
    return this.page(delivery.tenantId, delivery.queueId).rows.has(rowKey(delivery));
  }

  /** A delivery that `read` gave, as this plan has left it so far. */
  latest(delivery: Delivery): Delivery | undefined {
    const row = this.page(delivery.tenantId, delivery.queueId).rows.get(rowKey(delivery));
    return row ? (row.current ?? undefined) : delivery;
  }

  find({ tenantId, queueId, seq, side }: DeliveryKey): Delivery | undefined {
    const { rows, state } = this.page(tenantId, queueId);
    const key = rowKey({ seq, side });
    const row = rows.get(key);
    if (row) return row.current ?? undefined;
    return this.#context.ownWrites.lease(state, key) ?? this.read(byKey, { tenantId, queueId, seq, side })?.[0];
  }

  /** How many deliveries the database has with this `groupKey`, if that is known without a read. */
  storedGroupSize({ stored }: Page, key: string): number | undefined {
    return stored && this.#context.ownWrites.groupSize(stored.state, key);
  }

  insert(delivery: Delivery): Delivery {
    this.#replace(null, delivery);
    return delivery;
  }

  /** `before` must be the latest form of the delivery. Its key cannot change. */
  update(before: Delivery, changes: Partial<Pick<Delivery, "state" | "parkedOn" | "group" | "data">>): Delivery {
    const after = { ...before, parkedOn: null, ...changes };
    if (after.state === State.parked) after.parkedOn ??= before.parkedOn;
    this.#replace(before, after);
    return after;
  }

  remove(delivery: Delivery): void {
    this.#replace(delivery, null);
  }

  store(tenantId: number, message: Message): void {
    this.writes++;
    this.page(tenantId, message.properties.queueId).state.storedBytes += message.body.length;
    this.messages.set(message.id, message);
    this.messageTenants.push(tenantId);
  }

  /** Adds to a message's history. `ended` says that it has left this queue. */
  record({ tenantId, queueId, messageId }: QueueKey & { messageId: string }, step: Step, ended = false): void {
    this.writes++;
    const last = this.events.at(-1);
    if (last?.messageId === messageId && last.queueId === queueId && !last.ended) {
      last.steps.push(step);
      last.ended = ended;
    } else this.events.push({ tenantId, queueId, messageId, ended, steps: [step] });
  }

  /** Runs once the plan has committed, and not otherwise. */
  afterCommit(effect: () => void): void {
    this.effects.push(effect);
  }

  #replace(before: Delivery | null, after: Delivery | null): void {
    const key = (before ?? after) as Delivery;
    const { state, rows, settling } = this.page(key.tenantId, key.queueId);
    this.writes++;
    if (before) tally(state, before, -1);
    if (after) {
      after.place = after.state === State.ready ? placeOf(after, this.queue(after).settings.order) : null;
      tally(state, after, 1);
      const dueAt = dueAtOf(after);
      if (dueAt !== null && dueAt < (state.deliveriesDueAt ?? Number.POSITIVE_INFINITY)) state.deliveriesDueAt = dueAt;
    }
    const row = rows.get(rowKey(key));
    if (before?.data.transfer !== undefined && !settling?.has(key.seq)) state.disturbed++;
    if (key.side === LANE) {
      if (before?.state === State.ready && !row && !settling?.has(key.seq)) state.disturbed++;
      if (key.seq === state.head) {
        if (!after || after.state === State.stuck) state.head = 0;
        state.headWaits = state.head !== 0 && after?.state !== State.ready;
      }
    }
    if (row) row.current = after;
    else rows.set(rowKey(key), { stored: before, current: after });
  }
}

import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Delivery, DeliveryKey } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import type { QueueState } from "../messages/queue-state.ts";
import type { Step } from "../messages/steps.ts";
import type { Query, QueueKey } from "./query.ts";

/**
 * What an operation sees of its commit. It reads synchronously, as if it had the database to itself. Data that is not
 * loaded yet reads as empty, and makes this run a rehearsal: the data is then loaded, and the operation runs again. So
 * an operation must change nothing outside the ledger. Deliveries and states change only through the engine's
 * transitions.
 */
export interface Ledger {
  readonly now: number;
  /** The commit holds only if these settings are still the latest. */
  catalog(tenantId: number): Catalog;
  queue(key: QueueKey): Definition<"queue">;
  /** The state of a queue or a channel, as the commit has left it so far. */
  state(key: StateKey): QueueState;
  /** The state as the database has it. Undefined in a rehearsal. */
  storedState(key: StateKey): QueueState | undefined;
  /** Rows as the database has them, without this commit's changes. Undefined in a rehearsal. */
  read<Key extends QueueKey, Found>(query: Query<Key, Found>, key: Key): Found[] | undefined;
  /** Whether this commit has changed or removed a delivery that `read` gave. */
  changed(delivery: Delivery): boolean;
  /** A delivery that `read` gave, as this commit has left it so far. */
  latest(delivery: Delivery): Delivery | undefined;
  /** The deliveries of a queue that this commit has added, changed or removed. */
  changes(key: StateKey): ReadonlyMap<number, Readonly<Row>>;
  find(key: DeliveryKey): Delivery | undefined;
  store(tenantId: number, message: Message): void;
  /** Passes a message that is already in memory to the lanes that this commit supplies, which spares them a read. */
  share(message: Message): void;
  /** Adds to a message's history. `ended` says that it has left this queue. */
  record(about: About, step: Step, ended?: boolean): void;
  /** Runs once the commit is on disk, and not otherwise. */
  afterCommit(effect: () => void): void;
}

/** A message in a queue. A Delivery is one, and its `data` says whose copy it is. */
export type About = QueueKey & Pick<Delivery, "messageId"> & Partial<Pick<Delivery, "data">>;

/** Names a queue or a channel. */
export interface StateKey {
  readonly tenantId: number;
  readonly id: number;
}

/** A delivery as the database has it, and as the commit leaves it. */
export interface Row {
  stored: Delivery | null;
  current: Delivery | null;
}

export function rowKey({ seq, side }: Pick<DeliveryKey, "seq" | "side">): number {
  return seq * 2 + side;
}

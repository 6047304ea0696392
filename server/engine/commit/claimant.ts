import { TOPIC_WATCH, type Watch } from "../../catalog/watch.ts";
import type { Delivery } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import type { QueueState } from "../messages/queue-state.ts";

export interface Amount {
  count: number;
  bytes: number;
}

const OF_QUEUE: Amount = { count: 1000, bytes: 32 * 1024 * 1024 };
/** Well over a tenant's calls in flight, so that subscriptions whose calls hang cannot fill their topic's lane. */
const OF_TOPIC: Amount = { count: 2500, bytes: 96 * 1024 * 1024 };

/** The most that a lane holds at once. */
export function mostClaimed(state: QueueState | undefined): Amount {
  return state?.fingerprint === TOPIC_WATCH.fingerprint ? OF_TOPIC : OF_QUEUE;
}

/** What one commit gives to a lane. */
export interface HandOver {
  deliveries: Delivery[];
  /**
   * The lane has missed a change. It must drop the claims that have not begun, and read the others again to settle
   * them.
   */
  restart: boolean;
  state: QueueState;
  /** The settings and the time that the commit went by. Work that begins with this hand-over goes by them too. */
  watch: Watch;
  now: number;
  /** When the database server that took the commit started. */
  serverStart: number;
  /** The messages that the commit has in memory, which the lane need not read. */
  messages: Pick<ReadonlyMap<string, Message>, "get">;
}

/** A lane that runs in this process. Commits hand it deliveries directly, so that it need not read them back. */
export interface Claimant {
  readonly epoch: number;
  /** The `claimsToken` of the last hand-over. */
  readonly token: number;
  /** How many of its claims have begun. */
  readonly running: number;
  /** How much more the lane will take. Undefined once it is stopping. */
  room(): Amount | undefined;
  /** The least room, in deliveries, for which a read from the database is worthwhile. */
  worthReading(): number;
  holds(seq: number): boolean;
  /** Whether calls may be under way for the delivery with this sequence number. */
  hasBegun(seq: number): boolean;
  /** The claims that have not begun. */
  waiting(): Delivery[];
  /** Called after the commit. */
  accept(handOver: HandOver): void;
}

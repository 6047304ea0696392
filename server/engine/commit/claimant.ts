import type { Watch } from "../../catalog/watch.ts";
import type { Delivery } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import type { QueueState } from "../messages/queue-state.ts";

export interface Amount {
  count: number;
  bytes: number;
}

/** What one commit gives to a lane. */
export interface HandOver {
  deliveries: Delivery[];
  /** The lane had missed a change. It must forget the claims that have not begun, and distrust the rest. */
  restart: boolean;
  state: QueueState;
  /** The settings and the time that the commit went by. What begins now goes by them too. */
  watch: Watch;
  now: number;
  /** When the database server that took the commit started. */
  serverStart: number;
  /** Those that the commit itself stored. */
  messages: ReadonlyMap<string, Message>;
}

/** A lane that runs in this process. Commits hand it deliveries directly, so that it need not read them back. */
export interface Claimant {
  readonly epoch: number;
  /** The `claimsToken` of the last hand-over. */
  readonly token: number;
  /** How many of its claims have begun. */
  readonly running: number;
  /** How much more it will take. Undefined once it is stopping. */
  room(): Amount | undefined;
  /** The least number of deliveries that it is worth reading for it. */
  worthReading(): number;
  holds(seq: number): boolean;
  /** Whether calls may be under way for it. */
  hasBegun(seq: number): boolean;
  /** The claims that have not begun. */
  waiting(): Delivery[];
  /** After the commit. */
  accept(handOver: HandOver): void;
}

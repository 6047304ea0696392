import type { Definition } from "../../catalog/kinds.ts";
import type { Delivery } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import type { QueueState } from "../messages/queue-state.ts";
import type { Ledger } from "./ledger.ts";

/** How a feature takes part in every commit. Hooks run inside a plan, so they may change nothing but the ledger. */
export interface CommitHooks {
  /** Before a plan's first use of a queue's or a channel's state. */
  opening?(ledger: Ledger, state: QueueState): void;
  /** After a message has begun to wait in a queue: on arrival, or at the end of its delay. */
  arrived?(ledger: Ledger, queue: Definition<"queue">, delivery: Delivery): void;
  /** After all of a plan's operations, for each state that it used. It may use further ones. */
  closing?(ledger: Ledger, state: QueueState): void;
}

/** A lane that runs in this process. Commits hand it deliveries directly, so that it need not read them back. */
export interface Claimant {
  readonly epoch: number;
  /** How many more deliveries, and body bytes, it will take. */
  room(): { count: number; bytes: number };
  /** The first in order of those that it holds and has not begun. */
  firstWaiting(): Delivery | undefined;
  /** Whether it may lack deliveries that were claimed, so that the first that it has need not be the queue's first. */
  mayLackClaims(): boolean;
  /** After the commit. `messages` has those that the commit itself stored. */
  accept(deliveries: Delivery[], messages: ReadonlyMap<string, Message>, state: QueueState): void;
  /** A commit failed without a clear answer, so deliveries that were meant for the lane may not have reached it. */
  doubt(): void;
}

import type { Watch } from "../../catalog/watch.ts";
import type { Ledger } from "../commit/ledger.ts";
import type { Delivery } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import type { Step } from "../messages/steps.ts";

/** A delivery that a lane has in its hands, from the hand-over until its last settle. */
export interface Claim {
  /** The delivery as the lane last knew it. */
  delivery: Delivery;
  readonly message: Message | Promise<Message | undefined>;
  /** False once the lane has missed a change, so that the stored row may differ. */
  trusted: boolean;
  /** The queue's `outsideChanges` when the delivery was claimed. */
  readonly outsideChanges: number;
  readonly serverStart: number;
  /** When the lane began to work on it. From then on a call may be under way, and only a person can take it away. */
  begunAt?: number;
  /**
   * When the lane was taken over from a worker that may have begun this delivery. Cleared once the history records
   * that.
   */
  takenOverAt: number | undefined;
  /** The delivery is sent in a batch, so it counts against the lane's bytes but not against its number of claims. */
  sharesCall: boolean;
}

/** What the lane's work has made of a delivery. It is applied inside a commit, which may be planned more than once. */
export interface Settlement {
  /** The body bytes that it may store. */
  bytes?: number;
  /** About how many deliveries it changes, if more than one. */
  weight?: number;
  /** `current` is the row as it now is. */
  apply(ledger: Ledger, current: Delivery): void;
  /**
   * The calls to record in the history even if the settlement is not applied, because the delivery changed meanwhile.
   */
  callsMade?(): Step[];
}

export interface Supply {
  /** Whether deliveries are ready that have yet to reach the worker. */
  isBehind(): boolean;
}

/** One claim, as its worker sees it. */
export interface Work {
  readonly delivery: Delivery;
  readonly message: Message;
  /** The queue's triggers as they were in the commit that let this work begin. */
  readonly watch: Watch;
  /** Whether no further call may be made: the lane is stopping, or someone else has changed the queue. */
  interrupted(): boolean;
  /**
   * Says that the message shares a batch's call, so that the lane can take more claims than it would make calls for.
   */
  sharesCall(): void;
  readonly lane: Supply;
  /**
   * Commits what has been done so far, and keeps the claim. Gives the row, unless someone else has taken or removed it.
   */
  save(settlement: Settlement): Promise<Delivery | undefined>;
}

/** What a feature does with the messages that a queue's lane gives it. */
export interface LaneWorker {
  /** Changes nothing in the database, except through `work.save`. */
  process(work: Work): Promise<Settlement>;
  /** For a review: whether a trigger that has not acted on the message would now. It makes no call. */
  wouldAct(delivery: Delivery, message: Message, watch: Watch): Promise<boolean>;
}

import type { Catalog } from "../../catalog/catalog.ts";
import type { Watch, WatchingTrigger } from "../../catalog/watch.ts";
import type { ActionProgress, DeadLetterReason, Delivery } from "../../engine/messages/delivery.ts";
import type { Message } from "../../engine/messages/message.ts";
import type { Step } from "../../engine/messages/steps.ts";
import type { Subject } from "../../expressions/subject.ts";

/** A put that an action asks for. It is made in the commit that settles the pass. */
export interface Send {
  /** An index into the pass's actions. */
  action: number;
  as: "forward" | "reply" | "command";
  addresses: string[];
  /** A new message, where the action does not pass on the message itself. */
  child?: Omit<Message, "id">;
}

/** One turn of a queue's triggers over one message: what was decided and done, which is yet to be committed. */
export interface Pass {
  delivery: Delivery;
  message: Message;
  subject: Subject;
  catalog: Catalog;
  watch: Watch;
  /** Those of the watch that act on this delivery: for a shadow, only the peek triggers. */
  triggers: WatchingTrigger[];
  actions: ActionProgress[];
  steps: Step[];
  sends: Send[];
  /** The endpoints that actions wait for, the one that should have room soonest first. */
  waitsFor: number[];
  /** It stopped early, because the lane did or someone else changed the queue. */
  abandoned: boolean;
}

/** Ends an action with no retry. */
export function failForGood(action: ActionProgress, reason: DeadLetterReason, detail: string): void {
  Object.assign(action, { status: "failed", retryAt: undefined, failure: { reason, detail } });
}

export function actionFailedStep({ trigger, rule, retryAt }: ActionProgress, detail: string): Step {
  return { type: "actionFailed", trigger, rule, detail, retryAt };
}

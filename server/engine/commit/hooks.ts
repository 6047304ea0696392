import type { Definition } from "../../catalog/kinds.ts";
import type { Delivery } from "../messages/delivery.ts";
import type { QueueState } from "../messages/queue-state.ts";
import type { Step } from "../messages/steps.ts";
import type { Ledger } from "./ledger.ts";

/**
 * How a feature takes part in every commit. Hooks run inside the commit's plan, so they may change nothing but the
 * ledger. Features' hooks run in the order in which they were added, and none may depend on that order.
 */
export interface CommitHooks {
  /** After a message has been put at the end of a queue: once for each stay, even if it is delayed. */
  entered?(ledger: Ledger, delivery: Delivery): void;
  /** After a message has begun to wait in a queue: on arrival, or at the end of its delay. */
  arrived?(ledger: Ledger, queue: Definition<"queue">, delivery: Delivery): void;
  /** After a message or a shadow has left its queue, for the reason that `step` gives. */
  left?(ledger: Ledger, delivery: Delivery, step: Step): void;
  /**
   * After all of a commit's operations, for each queue's state that the commit used. The hook may use further states.
   */
  closing?(ledger: Ledger, state: QueueState): void;
}

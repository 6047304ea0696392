import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { BUILT_IN } from "../../engine/messages/delivery-data.ts";

function reopened(action: ActionProgress): ActionProgress {
  const {
    retryAt: _retryAt,
    failure: _failure,
    waiting: _waiting,
    command: _command,
    commandFailure: _failed,
    ...kept
  } = action;
  return {
    ...kept,
    // All of a transaction's rules run again.
    status: action.status === "rolledBack" ? "rolledBack" : "pending",
    // With a response in hand, only the reply is left to do, and evaluating again would repeat the webhook.
    // The built-in monitor has no rule to evaluate.
    version: action.reply || action.version === BUILT_IN ? action.version : 0,
    failures: 0,
  };
}

/** What did not succeed starts afresh under today's rules. Attempt numbers go on, and what succeeded stays done. */
export function reopenActions(actions: ActionProgress[] | undefined): ActionProgress[] | undefined {
  return actions?.map((action) => (action.status === "done" ? action : reopened(action)));
}

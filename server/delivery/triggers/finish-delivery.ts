import type { Ledger } from "../../engine/commit/ledger.ts";
import { noteProgress } from "../../engine/lanes/settle-claim.ts";
import { consume } from "../../engine/messages/consume.ts";
import { deadLetter, deadLetterCopy } from "../../engine/messages/dead-letter.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { BUILT_IN, isForBuiltInMonitor, isRetrieved } from "../../engine/messages/delivery-data.ts";
import { endStay } from "../../engine/messages/end-stay.ts";
import { leaveForReaders, retireShadow } from "../../engine/messages/sides.ts";
import { budgetShare } from "./commit-sends.ts";
import type { Pass } from "./pass.ts";

/** Whether the action's success removes the message, and its failure dead-letters it. */
export function retrieves({ triggers }: Pass, action: ActionProgress): boolean {
  const own = triggers.find(({ trigger }) => trigger.id === action.trigger);
  return own ? own.trigger.settings.processing !== "peek" : action.version === BUILT_IN;
}

function leaveUnmatched(ledger: Ledger, delivery: Delivery, { triggers }: Pass): void {
  const policies = triggers.flatMap(({ trigger: { settings } }) =>
    settings.processing === "peek" ? [] : settings.unmatched,
  );
  if (policies.includes("deadLetter")) deadLetter(ledger, delivery, "unmatched", "No rule matched it.");
  else if (policies.includes("discard")) endStay(ledger, delivery, { type: "discarded", cause: "unmatched" });
  else if (policies.length === 0 || delivery.data.unmatched) leaveForReaders(ledger, delivery);
  else {
    ledger.record(delivery, { type: "unmatched" });
    leaveForReaders(ledger, noteProgress(ledger, delivery, { unmatched: true }));
  }
}

export function consumeForTriggers(ledger: Ledger, delivery: Delivery): void {
  const { data } = delivery;
  const by = data.subscription !== undefined ? "subscription" : isForBuiltInMonitor(data) ? "monitor" : "trigger";
  consume(ledger, delivery, by, budgetShare(ledger, delivery, delivery.data.actions ?? []));
}

/** Ends the lane's part in a delivery, once none of the enabled triggers' actions, `live`, has anything left to do. */
export function finishDelivery(ledger: Ledger, delivery: Delivery, pass: Pass, live: ActionProgress[]): void {
  const failed = live.filter(({ status }) => status === "failed");
  const fatal = failed.find((action) => retrieves(pass, action))?.failure;
  if (fatal) {
    deadLetter(ledger, delivery, fatal.reason, fatal.detail);
    return;
  }
  const peekFailure = failed[0]?.failure;
  if (peekFailure) {
    deadLetterCopy(
      ledger,
      { ...delivery, data: structuredClone(delivery.data) },
      peekFailure.reason,
      peekFailure.detail,
    );
    // The dead letter now holds the failed actions, so they count as done for the message itself.
    for (const action of failed) action.status = "done";
  }
  if (delivery.data.shadow) retireShadow(ledger, delivery);
  else if (live.some((action) => retrieves(pass, action)) || isRetrieved(delivery.data))
    consumeForTriggers(ledger, delivery);
  else leaveUnmatched(ledger, delivery, pass);
}

import { BUILT_IN, type WatchingTrigger } from "../../catalog/watch.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { consume } from "../../engine/messages/consume.ts";
import { deadLetter, deadLetterCopy } from "../../engine/messages/dead-letter.ts";
import { type ActionProgress, type Delivery, READERS } from "../../engine/messages/delivery.ts";
import { placeOnSide } from "../../engine/messages/enqueue.ts";
import { budgetShare } from "./commit-sends.ts";
import type { Pass } from "./pass.ts";

function retrieves({ trigger }: WatchingTrigger): boolean {
  return trigger.settings.processing !== "peek";
}

/** Remembers on the message itself which peek triggers have acted, so that none does so twice. */
function retireShadow(ledger: Ledger, shadow: Delivery, actions: ActionProgress[]): void {
  ledger.remove(shadow);
  const original = actions.length > 0 ? ledger.find({ ...shadow, side: READERS }) : undefined;
  if (original) ledger.update(original, { data: { ...original.data, actions } });
}

function leaveUnmatched(
  ledger: Ledger,
  delivery: Delivery,
  { triggers, watch }: Pass,
  actions: ActionProgress[],
): void {
  const policies = triggers.filter(retrieves).map(({ trigger }) => trigger.settings.unmatched);
  const { resumed: _resumed, notBefore: _wait, ...data } = delivery.data;
  if (policies.includes("deadLetter")) {
    deadLetter(ledger, ledger.update(delivery, { data: { ...data, actions } }), "unmatched", "No rule matched it.");
    return;
  }
  ledger.remove(delivery);
  if (policies.includes("discard")) {
    ledger.record(delivery, { type: "discarded", cause: "unmatched" }, true);
    return;
  }
  const unmatched = watch.retrieving || undefined;
  placeOnSide(ledger, delivery, READERS, {
    ...data,
    actions: actions.length > 0 ? actions : undefined,
    offered: watch.stamp,
    unmatched,
  });
  if (unmatched) ledger.record(delivery, { type: "unmatched" });
}

/** Ends the lane's part in a delivery, once none of the enabled triggers' actions, `live`, has anything left to do. */
export function finishDelivery(
  ledger: Ledger,
  delivery: Delivery,
  pass: Pass,
  actions: ActionProgress[],
  live: ActionProgress[],
): void {
  const retrieved = (action: ActionProgress): boolean =>
    pass.triggers.some((it) => it.trigger.id === action.trigger && retrieves(it));
  const failed = live.filter(({ status }) => status === "failed");
  const fatal = failed.find(retrieved)?.failure;
  if (fatal) {
    deadLetter(ledger, ledger.update(delivery, { data: { ...delivery.data, actions } }), fatal.reason, fatal.detail);
    return;
  }
  const peekFailure = failed[0]?.failure;
  if (peekFailure) {
    const copy = { ...delivery, data: { ...delivery.data, actions: structuredClone(actions) } };
    deadLetterCopy(ledger, copy, peekFailure.reason, peekFailure.detail);
    // The copy carries them from here.
    for (const action of failed) action.status = "done";
  }
  if (delivery.data.shadow) retireShadow(ledger, delivery, actions);
  else if (live.some(retrieved)) {
    const by = live.some(({ version }) => version === BUILT_IN) ? "monitor" : "trigger";
    consume(ledger, delivery, by, budgetShare(ledger, delivery, actions));
  } else leaveUnmatched(ledger, delivery, pass, actions);
}

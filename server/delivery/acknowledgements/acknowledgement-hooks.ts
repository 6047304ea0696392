import type { CommitHooks } from "../../engine/commit/hooks.ts";
import type { Engine } from "../../engine/engine.ts";
import { isAtDestination, type Outcome, outcomeOfLetter } from "../../engine/messages/acknowledgements.ts";
import type { DeliveryData } from "../../engine/messages/delivery-data.ts";
import type { Step } from "../../engine/messages/steps.ts";
import { acknowledge, noteUnacknowledged } from "./acknowledge.ts";

/** Whether a channel or an alias's topic string passed the message on. Its acknowledgements are then made later. */
function goesOn(step: Step): boolean {
  return step.type === "consumed" && (step.by === "channel" || step.by === "alias");
}

function outcomeOf(step: Step, data: DeliveryData): Outcome {
  const kind = "failure";
  switch (step.type) {
    case "consumed":
      return isAtDestination(data) ? { kind: "delivery" } : { kind, reason: "intercepted" };
    case "published":
      return step.count > 0 ? { kind: "delivery" } : { kind, reason: "unmatched" };
    case "deadLettered":
      return outcomeOfLetter(step.reason);
    case "discarded":
      return { kind, reason: "unmatched" };
    case "redriven":
      return { kind, reason: "moved" };
    case "purged":
    case "erased":
      return { kind, reason: step.type };
    default:
      return { kind, reason: "undeliverable" };
  }
}

const hooks: CommitHooks = {
  entered(ledger, delivery) {
    const { data } = delivery;
    if (data.acknowledge && isAtDestination(data)) acknowledge(ledger, delivery, data.acknowledge, { kind: "arrival" });
  },

  left(ledger, delivery, step) {
    const { data } = delivery;
    if (!data.acknowledge || goesOn(step)) return;
    // A message in a transfer may have arrived, and reporting a failure here would then contradict the receiver.
    if (data.transfer !== undefined) noteUnacknowledged(ledger, delivery, { cause: "inDoubt" });
    else acknowledge(ledger, delivery, data.acknowledge, outcomeOf(step, data), data.destination);
  },
};

export function startAcknowledgements({ committer }: Engine): void {
  committer.use(hooks);
}

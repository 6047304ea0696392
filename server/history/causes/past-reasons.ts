import { triggersOn } from "../../catalog/watched-queue.ts";
import { calleeOf } from "./callee.ts";
import type { Reason } from "./cause.ts";
import { stoppedSender } from "./channel-reasons.ts";
import { eventsOf, type Facts, type Stay, stayBefore } from "./facts.ts";
import { lastFailure } from "./failure-reasons.ts";
import { editRule, noRuleMatched } from "./rule-reasons.ts";
import { disabledTrigger, inhibitedReceives, paused } from "./switched-off.ts";

function waitedForEndpoint(facts: Facts, stay: Stay): Reason | undefined {
  const wait = eventsOf(stay, "waiting").at(-1);
  if (!wait) return undefined;
  const callee = calleeOf(facts, wait);
  const { named, edit: fixes } = callee;
  if (wait.cause === "paused") return paused(facts, callee, Date.parse(wait.at));
  if (wait.cause === "batch")
    return {
      kind: "awaitingBatch",
      because: `it was waiting for a batch to ${named} to fill`,
      fixes: wait.rule ? editRule(facts, wait.rule) : fixes,
    };
  return wait.cause === "limit"
    ? { kind: "endpointAtLimit", because: `${named} was at its limit`, fixes }
    : { kind: "endpointDown", because: `${named} was failing, and its breaker was open`, fixes };
}

/** What held a message that has since left its queue: from its history, or else from the settings at the time `at`. */
export function whatHeld(facts: Facts, stay: Stay, at: number): Reason | undefined {
  const { queue } = stay;
  const unmatched = eventsOf(stay, "unmatched").at(-1);
  const until = eventsOf(stay, "arrived").at(-1)?.delayedUntil;
  const delayed = until !== undefined && Date.parse(until) >= at;
  const failedLast =
    eventsOf(stay, "attempt", "waiting").findLast((it) => it.type === "waiting" || !it.delivered)?.type === "attempt";
  return (
    (failedLast ? undefined : waitedForEndpoint(facts, stay)) ??
    lastFailure(facts, stay, true) ??
    (unmatched && noRuleMatched(facts, stayBefore(stay, unmatched))) ??
    (delayed ? { kind: "delayed", because: `its sender delayed it until ${until}`, fixes: [] } : undefined) ??
    disabledTrigger(facts, triggersOn(facts.viewer.catalog, queue), at) ??
    inhibitedReceives(facts, queue, at) ??
    stoppedSender(facts, queue, at)
  );
}

import type { Reason } from "./cause.ts";
import { stoppedSender } from "./channel-reasons.ts";
import { eventsOf, type Facts, type Stay, stayBefore } from "./facts.ts";
import { lastFailure } from "./failure-reasons.ts";
import { offer } from "./fix.ts";
import { noRuleMatched } from "./rule-reasons.ts";
import { disabledTrigger, inhibitedReceives, pausedEndpoint, triggersOf } from "./switched-off.ts";

function waitedForEndpoint(facts: Facts, stay: Stay): Reason | undefined {
  const wait = eventsOf(stay, "waiting").at(-1);
  if (!wait) return undefined;
  const { endpoint: name, cause, at } = wait;
  if (cause === "paused") return pausedEndpoint(facts, name, Date.parse(at));
  const fixes = [offer("editEndpoint", { name })];
  return cause === "limit"
    ? { kind: "endpointAtLimit", because: `the endpoint "${name}" was at its limit`, fixes }
    : { kind: "endpointDown", because: `the endpoint "${name}" was failing, and its breaker was open`, fixes };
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
    disabledTrigger(facts, triggersOf(facts.viewer.catalog, queue), at) ??
    inhibitedReceives(facts, queue, at) ??
    stoppedSender(facts, queue, at)
  );
}

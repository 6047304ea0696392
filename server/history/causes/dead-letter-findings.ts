import { formatAddress } from "../../catalog/names.ts";
import { watchOf } from "../../catalog/watch.ts";
import type { DeadLetter } from "../../engine/messages/delivery-data.ts";
import { subscriptionAsCallee } from "./callee.ts";
import { explained, type Finding, type Reason } from "./cause.ts";
import { type EventOf, eventsOf, type Facts, type Stay, stayBefore, stayOn } from "./facts.ts";
import { lastFailure, routeFixes } from "./failure-reasons.ts";
import { whatHeld } from "./past-reasons.ts";
import { editRule, noRuleMatched, ruleError } from "./rule-reasons.ts";
import { clause } from "./wording.ts";

type Letter = EventOf<"deadLettered" | "stuck">;

function nothingTookIt({ viewer }: Facts, { queue }: Stay): Reason {
  if (queue.settings.type === "transmission") return { kind: "expired", because: "no channel had taken it", fixes: [] };
  if (queue.settings.type === "topic") return { kind: "expired", because: "its turn had not come", fixes: [] };
  const { retrieving } = watchOf(viewer.catalog, queue);
  const because = retrieving ? "the triggers had not come to it" : "no reader had received it";
  return { kind: "expired", because, fixes: [] };
}

function byReason(facts: Facts, stay: Stay, { reason, detail, at }: Letter, what: string): Finding {
  const held = (): Reason | undefined => whatHeld(facts, stay, Date.parse(at));
  const failure = lastFailure(facts, stay);
  const asStored = (kind: Reason["kind"], fixes: Reason["fixes"] = []): Reason => ({
    kind,
    because: clause(detail),
    fixes,
  });
  const lastRule = eventsOf(stay, "actionFailed", "sent").at(-1)?.rule ?? null;
  const own = stay.queue.settings.type === "topic" ? stay.subscription : undefined;
  if (own && (reason === "ruleError" || reason === "loop" || reason === "undeliverable")) {
    const { queue } = own.settings;
    const route = queue && reason === "undeliverable" ? routeFixes(facts, own.manager, queue) : [];
    return explained(what, asStored(reason, [...route, ...subscriptionAsCallee(own).edit]));
  }
  switch (reason) {
    case "expired":
      return { ...explained(`expired on "${stay.queue.name}"`, held() ?? nothingTookIt(facts, stay)), kind: "expired" };
    case "skipped": {
      const [by, why] = [eventsOf(stay, "skipped").at(-1)?.by, held()];
      const says = `was skipped on "${stay.queue.name}" by ${by}${why ? `, after it had waited because ${why.because}` : ""}`;
      return { kind: "skipped", says, fixes: why?.fixes ?? [] };
    }
    case "unmatched":
      return explained(what, noRuleMatched(facts, stay));
    case "ruleError":
      return explained(what, ruleError(facts, stay, detail));
    case "loop":
      return explained(what, asStored("loop", editRule(facts, lastRule)));
    case "undeliverable":
      return explained(
        what,
        failure?.kind === "putRefused" ? failure : asStored("undeliverable", editRule(facts, lastRule)),
      );
    default:
      return explained(what, failure ?? asStored("programFailed", editRule(facts, lastRule)));
  }
}

/**
 * A dead letter's stay on the queue that it came from, with the event that ended it. Undefined if the viewer may not
 * peek that queue.
 */
export function originOf(
  facts: Facts,
  { story, queue, subscription }: Stay,
  stored?: DeadLetter,
): [Stay, Letter] | undefined {
  const { catalog } = facts.viewer;
  const from = stored && catalog.byId("queue", stored.queueId);
  const letter = eventsOf(from ? stayOn(story, from, subscription) : story, "deadLettered").findLast(
    ({ to, subscription: whose }) =>
      to?.queue === queue.name && to.manager === queue.manager && whose === subscription?.name,
  );
  const origin = from ?? (letter && facts.viewer.queueNamed(letter.queue, letter.manager));
  return letter && origin && [stayBefore(stayOn(story, origin, subscription), letter), letter];
}

/** Why a message is, or was, a dead letter on this queue. The fixes are those that come before a redrive. */
export function whyDeadLettered(facts: Facts, stay: Stay, stored?: DeadLetter): Finding | undefined {
  const failed = { level: "failed", title: "Dead letter" } as const;
  const [origin, letter] = originOf(facts, stay, stored) ?? [];
  if (!origin || !letter)
    return (
      stored && {
        ...failed,
        kind: "undeliverable",
        says: `was dead-lettered because ${clause(stored.detail)}`,
        fixes: [],
      }
    );
  // A message that a channel could not place was on no queue of this manager before.
  const from =
    origin.queue.id === stay.queue.id ? `on arriving at "${stay.queue.manager}"` : `from "${origin.queue.name}"`;
  const copied = letter.type === "deadLettered" && letter.copy;
  const finding = byReason(facts, origin, letter, `${copied ? "had a copy" : "was"} dead-lettered ${from}`);
  const address = formatAddress(stored?.destination ?? origin.queue);
  const route = stored && !copied ? routeFixes(facts, stay.queue.manager, address) : [];
  return { ...finding, ...failed, fixes: [...route, ...finding.fixes] };
}

/** Why a message was dead-lettered, for a viewer who may not peek the dead-letter queue that it went to. */
export function whyItLeft(facts: Facts, stay: Stay, letter: EventOf<"deadLettered">): Finding {
  const finding = byReason(facts, stayBefore(stay, letter), letter, `was dead-lettered from "${stay.queue.name}"`);
  return { ...finding, level: "failed", title: "Dead letter" };
}

export function whyStuck(facts: Facts, stay: Stay): Finding {
  const what = `is stuck in the dead-letter queue "${stay.queue.name}"`;
  const stuck = eventsOf(stay, "stuck").at(-1);
  const finding: Finding = stuck
    ? byReason(facts, stayBefore(stay, stuck), stuck, what)
    : { kind: "undeliverable", says: what, fixes: [] };
  return { ...finding, level: "failed", title: "Stuck" };
}

import { watchOf } from "../../catalog/watch.ts";
import type { Hop } from "../timeline/trace-route.ts";
import { calleeOf, deletion, subscriptionAsCallee } from "./callee.ts";
import { explained, type Finding } from "./cause.ts";
import { originOf, whyDeadLettered, whyItLeft } from "./dead-letter-findings.ts";
import { type EventOf, eventsOf, type Facts, type FullStory, offerOn, type Stay, stayBefore, stayOn } from "./facts.ts";
import { lastFailure, reader } from "./failure-reasons.ts";
import { offer } from "./fix.ts";
import { whatHeld } from "./past-reasons.ts";
import { noRuleMatched } from "./rule-reasons.ts";
import { clause, listed } from "./wording.ts";

/** A message that left its queue sooner than this is not called late. */
const LATE_MS = 5000;

function actionsTaken(facts: Facts, stay: Stay): string[] {
  const done = eventsOf(stay, "attempt", "sent").flatMap((event) => {
    if (event.type === "attempt") {
      if (!event.delivered) return [];
      const held = event.url.startsWith("queue:");
      return held
        ? `held for signalbox listen, since the endpoint "${event.endpoint}" is in listen mode`
        : `delivered to ${calleeOf(facts, event).named} (${event.status})`;
    }
    const to = event.to ? `"${event.to.queue}"` : "another queue";
    return {
      forward: [`forwarded to ${to}`],
      reply: [`answered on ${to}`],
      command: [`given as a command to ${to}`],
      subscription: [`put on ${to}`],
      replay: [],
    }[event.as];
  });
  return [...new Set(done)];
}

/** A wait behind other messages leaves no step of its own, only a gap before the first verdict, or a copy's first call. */
function lateTurn({ viewer }: Facts, stay: Stay, arrivedAt: number): string | undefined {
  const [verdict] = stay.subscription ? eventsOf(stay, "verdict", "attempt") : eventsOf(stay, "verdict");
  if (!verdict || Date.parse(verdict.at) - arrivedAt < LATE_MS) return undefined;
  const takeover = eventsOf(stay, "takenOver").findLast(({ at }) => Date.parse(at) >= arrivedAt && at <= verdict.at);
  if (takeover) return `the worker that held "${stay.queue.name}" was lost, and another took over at ${takeover.at}`;
  const serialized = watchOf(viewer.catalog, stay.queue).serialized ? " on the serialized queue" : "";
  return `its turn${serialized} came only at ${verdict.at}`;
}

function consumed(facts: Facts, stay: Stay, { by, at }: EventOf<"consumed">): Finding {
  const receipt = eventsOf(stay, "received").at(-1);
  const run = eventsOf(stay, "runEnded").at(-1);
  const failure = run && run.outcome !== "succeeded" ? lastFailure(facts, stay) : undefined;
  if (failure) return { ...explained("was given up", failure), level: "failed" };
  const actions = by === "reader" ? [] : actionsTaken(facts, stay);
  let says = `was taken from "${stay.queue.name}" by a ${by}`;
  if (run) says = `was run: ${clause(run.summary)}`;
  else if (actions.length > 0) says = `was ${listed(actions)}`;
  else if (receipt) says = `was received from "${stay.queue.name}" and acknowledged by ${reader(receipt)}`;
  // A subscription's copy has no event for its arrival, so its wait is counted from when the message was published.
  const began = by === "subscription" ? eventsOf(stayOn(stay.story, stay.queue), "published")[0] : undefined;
  const arrivedAt = Math.min(Date.parse(stay.events[0]?.at ?? at), Date.parse(began?.at ?? at));
  const held =
    Date.parse(at) - arrivedAt >= LATE_MS
      ? (whatHeld(facts, stay, arrivedAt)?.because ?? lateTurn(facts, stay, arrivedAt))
      : undefined;
  const listening = eventsOf(stay, "attempt").filter(({ url }) => url.startsWith("queue:"));
  const fixes = listening.slice(0, 1).flatMap((attempt) => calleeOf(facts, attempt).edit);
  // The wrong reader may have taken it. Only a person can tell, so a replay is offered.
  if (by === "reader" && !run && stay.queue.settings.type === "local") fixes.push(offerOn("replay", stay));
  return { kind: "delivered", says: held ? `${says}, late because ${held}` : says, fixes };
}

function removed(facts: Facts, stay: Stay, ending: EventOf<"consumed" | "discarded" | "purged">): Finding | undefined {
  const replay = (on: Stay): Finding["fixes"] => {
    const { type } = on.queue.settings;
    // A replay on the topic would go to every other subscription too.
    if (type === "topic" && on.subscription) return on.subscription.deleted ? [] : [offerOn("sendCopy", on)];
    return type === "local" || type === "topic" ? [offerOn("replay", on)] : [];
  };
  if (ending.type === "discarded") {
    if (ending.cause === "probe")
      return { kind: "delivered", says: `reached "${stay.queue.name}", where a probe ends`, fixes: [] };
    if (ending.cause === "unsubscribed" && stay.subscription)
      return { kind: "unsubscribed", says: `was discarded because ${deletion(stay.subscription)}`, fixes: [] };
    if (ending.cause === "unwanted" && stay.subscription) {
      const says = "was discarded because the subscription's labels and conditions, tested again, did not match it";
      return { kind: "conditionNotMet", says, fixes: subscriptionAsCallee(stay.subscription).edit };
    }
    if (ending.cause === "outlived") {
      const says = `was discarded from "${stay.queue.name}", since a customer's dead letter is kept for 30 days`;
      return { kind: "expired", says, fixes: stay.subscription ? subscriptionAsCallee(stay.subscription).edit : [] };
    }
    if (ending.cause === "tooOld") {
      const says = `was discarded from "${stay.queue.name}", since it had waited there for longer than the queue's age limit`;
      return { kind: "expired", says, fixes: [offer("editQueue", stay.queue)] };
    }
    if (ending.cause !== "unmatched") return undefined;
    const finding = explained(
      `was discarded from "${stay.queue.name}", as its trigger asks,`,
      noRuleMatched(facts, stay),
    );
    return { ...finding, level: "failed", title: "Discarded", fixes: [...finding.fixes, ...replay(stay)] };
  }
  const finding: Finding =
    ending.type === "consumed"
      ? consumed(facts, stay, ending)
      : {
          kind: "purged",
          says: `was purged from "${stay.queue.name}" by ${ending.by} at ${ending.at}`,
          fixes: replay(stay),
        };
  const [origin] = originOf(facts, stay) ?? [];
  const letter = whyDeadLettered(facts, stay);
  if (!origin || !letter) return finding;
  const says = `${letter.says}, and then ${finding.says}`;
  const fixes = [...letter.fixes, ...(origin.queue.id === stay.queue.id ? [] : replay(origin))];
  return { ...letter, says, title: ending.type === "purged" ? "Purged" : "Dead-lettered", fixes };
}

/** How a stay ended. Undefined if the message went on from there, to a dead-letter queue or over a channel. */
export function howItEnded(facts: Facts, stay: Stay): Finding | undefined {
  const ending = eventsOf(stay, "consumed", "discarded", "purged", "deadLettered", "redriven", "transferred").findLast(
    // These two are a peek trigger's failure, which leaves the message itself where it is.
    (it) => !(it.type === "deadLettered" && it.copy) && !(it.type === "discarded" && it.cause === "failed"),
  );
  const put = eventsOf(stay, "sent").findLast(({ as }) => as === "subscription");
  // A copy that is put on its queue at once never waits on the topic, and so has no step for leaving it.
  if (put && put === stay.events.at(-1))
    return { kind: "delivered", says: `was ${listed(actionsTaken(facts, stay))}`, fixes: [] };
  if (ending?.type === "deadLettered" && !ending.to) return whyItLeft(facts, stay, ending);
  if (ending?.type !== "consumed" && ending?.type !== "discarded" && ending?.type !== "purged") return undefined;
  return removed(facts, stayBefore(stay, ending), ending);
}

/** What became of a message whose route ends on a manager that we cannot see, as far as that manager's reports say. */
export function beyondReach(
  { properties, events }: FullStory,
  { from, to, targetQueue, receivedAt, outcome }: Hop,
): Finding {
  const found = (kind: Finding["kind"], says: string): Finding => ({ kind, says, fixes: [] });
  const heard = eventsOf({ events }, "reported").findLast(({ onManager, lost }) => onManager && !lost);
  if (heard && heard.acknowledgement !== "arrival") {
    const says = `went to "${targetQueue}", and ${clause(heard.summary)}`;
    if (heard.acknowledgement === "delivery") return found("delivered", says);
    return found(heard.acknowledgement === "expiry" ? "expired" : "undeliverable", says);
  }
  if (outcome === "deadLettered")
    return found(
      "undeliverable",
      `was dead-lettered by the manager "${to}", which could not put it on "${targetQueue}", and can be redriven there`,
    );
  if (outcome === "passedOn")
    return found(
      "heldElsewhere",
      `reached the manager "${to}" at ${receivedAt}, which has not reported sending it on to "${targetQueue}"`,
    );
  if (outcome) return found("delivered", `reached "${targetQueue}" at ${receivedAt}`);
  const handed = `was handed by "${from}" to the manager "${to}"`;
  return properties.trace
    ? found(
        "unconfirmed",
        `${handed}, from which no report has come back: it may not track, or its reports may have no way back`,
      )
    : found("handedOver", `${handed} for "${targetQueue}", and the rest of its timeline is there`);
}

import { counted } from "../../../common/counted.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { triggersOn } from "../../catalog/watched-queue.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import { type Delivery, ownGroupOf } from "../../engine/messages/delivery.ts";
import { subscriptionOf } from "../../engine/messages/delivery-data.ts";
import { isoTime } from "../../platform/clock.ts";
import { explainWait } from "../timeline/explain-wait.ts";
import { type Callee, calleeOf, deletion, endpointAsCallee, subscriptionAsCallee } from "./callee.ts";
import { explained, type Finding, levelOf, type Reason } from "./cause.ts";
import { channelReason } from "./channel-reasons.ts";
import { whyDeadLettered, whyStuck } from "./dead-letter-findings.ts";
import { eventsOf, type Facts, offerOn, type Stay, type Story, stayOn } from "./facts.ts";
import { lastFailure, reader } from "./failure-reasons.ts";
import { type Offer, offer } from "./fix.ts";
import { whyNotReceived } from "./reader-findings.ts";
import { noRuleMatched } from "./rule-reasons.ts";
import { disabledTrigger, inhibitedReceives, paused } from "./switched-off.ts";
import { NOW } from "./switches.ts";
import { clause } from "./wording.ts";

/** A worker takes up a queue within a second, and one that froze is replaced within this long. */
const TAKEN_UP_WITHIN_MS = 15_000;

function atLimit({ hanging }: Facts, { named, edit: fixes, settings, subscription }: Callee): Reason {
  const { rateLimit, concurrencyLimit } = settings ?? {};
  const limits = [
    rateLimit && `${counted(rateLimit, "call")} a second`,
    concurrencyLimit && `${concurrencyLimit} at once`,
  ].filter(Boolean);
  const limit =
    limits.length > 0 ? `is at its limit of ${limits.join(" or ")}` : "has as many calls under way as it may";
  const because =
    limits.length === 0 && subscription && hanging.has(subscription.id)
      ? `the last call to ${named} timed out, and webhooks that hang share a quarter of the tenant's calls in flight`
      : `${named} ${limit}`;
  return { kind: "endpointAtLimit", because, fixes };
}

function endpointReason(facts: Facts, { parkedOn, data }: Delivery & { state: "parked" }): Reason {
  const { name, subscription, settings } = facts.viewer.catalog.endpoint(parkedOn) as Endpoint;
  const callee = subscription ? subscriptionAsCallee(subscription) : endpointAsCallee(facts, name);
  const { named, edit } = callee;
  if (settings.paused) return paused(facts, callee, NOW);
  const failure = facts.breakers.get(parkedOn);
  if (failure !== undefined) {
    const because = `the breaker of ${named} is open${failure && `: ${clause(failure)}`}`;
    const reset = subscription ? offer("resetSubscriptionBreaker", subscription) : offer("resetBreaker", { name });
    return { kind: "endpointDown", because, fixes: [...edit, reset] };
  }
  if (data.actions?.some(({ waiting }) => waiting === "paused" || waiting === "breaker"))
    return { kind: "inProgress", because: `${named} has only just resumed, and its backlog goes in turn`, fixes: [] };
  return atLimit(facts, callee);
}

/**
 * A disabled trigger may be the one that was meant to take the message, so it is named beside the rules that did not
 * match.
 */
function unmatchedReason(facts: Facts, stay: Stay): Reason {
  const reason = noRuleMatched(facts, stay);
  const disabled = disabledTrigger(facts, triggersOn(facts.viewer.catalog, stay.queue), NOW);
  if (!disabled) return reason;
  return {
    ...disabled,
    because: `${disabled.because}, and otherwise ${reason.because}`,
    fixes: [...disabled.fixes, ...reason.fixes],
  };
}

/** Whether work that has been due since `dueAt` has no live worker to do it. */
function lacksWorker({ states, now, liveProcesses }: Facts, { queue }: Stay, dueAt: number): Finding | undefined {
  const holder = states.get(queue.id)?.holder;
  if (now - dueAt <= TAKEN_UP_WITHIN_MS || (holder && liveProcesses.has(holder.process))) return undefined;
  const says = `waits on "${queue.name}" because no worker has taken up the queue: a process with the role worker or all must be running`;
  return { kind: "noWorker", says, fixes: [] };
}

function withLane(facts: Facts, stay: Stay, { arrivedAt }: Delivery): Finding {
  const { queue, events } = stay;
  const last = events.at(-1);
  const retryAt = eventsOf(stay, "attempt", "actionFailed").at(-1)?.retryAt;
  const times = [last?.at ?? isoTime(arrivedAt), retryAt, eventsOf(stay, "arrived").at(-1)?.delayedUntil].map(
    (at) => Date.parse(at ?? "") || 0,
  );
  const changes = triggersOn(facts.viewer.catalog, queue).map(({ updatedAt }) => updatedAt);
  const unserved = lacksWorker(facts, stay, Math.max(...[...times, ...changes].filter((at) => at <= facts.now)));
  if (unserved) return unserved;
  // A message that is next in line for an endpoint at its limit waits in its worker's memory, and is not stored as
  // parked.
  if (last?.type === "waiting" && last.cause === "limit")
    return explained(`waits on "${queue.name}"`, atLimit(facts, calleeOf(facts, last)));
  const backlog = counted(facts.states.get(queue.id)?.depth ?? 1, "message");
  const doing = stay.subscription ? "sent" : "copied for its subscriptions";
  const says =
    queue.settings.type === "topic"
      ? `is being ${doing}, or waits its turn on "${queue.name}", which holds ${backlog}`
      : `is with the triggers of "${queue.name}", which have ${backlog} to work through`;
  return { kind: "inProgress", says, fixes: [] };
}

function leased(stay: Stay, until: string | null): Finding {
  const last = eventsOf(stay, "received", "runStarted").at(-1);
  if (last?.type === "runStarted")
    return {
      kind: "inProgress",
      says: `is being run as "${last.program}" by the monitor on ${last.monitor}`,
      fixes: [],
    };
  const says = `was received from "${stay.queue.name}"${last ? ` by ${reader(last)}` : ""}, who has not acknowledged it and has it until ${until}`;
  return { kind: "leased", says, fixes: [] };
}

/** The finding of the message that this delivery waits for, if that one itself still waits. */
function findAwaited(facts: Facts, delivery: Delivery): { finding: Finding; stay: Stay } | undefined {
  const story = facts.awaited.get(delivery);
  const waiting = story?.deliveries.find(({ queueId }) => queueId === delivery.queueId) ?? story?.deliveries[0];
  return story && waiting && { finding: whyWaiting(facts, story, waiting), stay: stayOf(facts, story, waiting) };
}

function behind(facts: Facts, delivery: Delivery, where: string): Finding {
  const ahead = findAwaited(facts, delivery);
  const title = "Behind another message";
  if (!ahead) return { kind: "inProgress", title, says: `waits ${where} for an earlier message to finish`, fixes: [] };
  const { finding, stay } = ahead;
  // Skipping helps only where the fault may be that message's own.
  const skippable = ["callFailed", "tokenFailed", "putRefused", "programFailed", "backedOut"].includes(finding.kind);
  const own = finding.fixes
    .filter(({ type }) => type !== "skipAhead" && type !== "openMessage")
    .map((fix): Offer => (fix.type === "retry" ? { ...fix, type: "retryAhead" } : fix));
  return {
    kind: finding.kind,
    level: levelOf(finding),
    title,
    says: `waits ${where} behind ${stay.story.id}, which ${finding.says}`,
    fixes: [...own, ...(skippable ? [offerOn("skipAhead", stay)] : []), offerOn("openMessage", stay)],
  };
}

export function stayOf({ viewer }: Facts, story: Story, { queueId, data }: Delivery): Stay {
  return stayOn(
    story,
    viewer.catalog.byId("queue", queueId) as Definition<"queue">,
    viewer.subscription(subscriptionOf(data)),
  );
}

function withFixes(finding: Finding, ...fixes: Finding["fixes"]): Finding {
  return { ...finding, fixes: [...finding.fixes, ...fixes] };
}

/** Follows a wait to its root cause. */
export function whyWaiting(facts: Facts, story: Story, delivery: Delivery): Finding {
  const { catalog } = facts.viewer;
  const stay = stayOf(facts, story, delivery);
  const { queue } = stay;
  const { cause, until, channel } = explainWait(catalog, queue, delivery, facts.states);
  const waits = `waits on "${queue.name}"`;
  if (delivery.data.subscription !== undefined && stay.subscription?.deleted)
    return { kind: "unsubscribed", says: `is to be discarded because ${deletion(stay.subscription)}`, fixes: [] };
  switch (cause) {
    case "deadLetter": {
      const letter = delivery.data.deadLetter;
      const origin = letter?.destination ? undefined : catalog.byId("queue", letter?.queueId ?? 0);
      const finding = whyDeadLettered(facts, stay, letter) as Finding;
      if (stay.subscription?.deleted)
        return {
          ...finding,
          says: `${finding.says}, and can be redriven only to a queue, since ${deletion(stay.subscription)}`,
        };
      return withFixes(finding, { ...offerOn("redrive", stay), origin });
    }
    case "stuck":
      return withFixes(whyStuck(facts, stay), offerOn("retry", stay));
    case "retry":
    case "delayed": {
      const unserved = lacksWorker(facts, stay, Date.parse(until ?? ""));
      if (unserved) return unserved;
      const failure = lastFailure(facts, stay);
      if (failure)
        return withFixes(explained(`waits until ${until} for its next try`, failure), offerOn("retry", stay));
      const by = eventsOf(stay, "arrived").at(-1)?.by;
      const says = `${waits} because it was put${by ? ` by ${by}` : ""} with a delay until ${until}`;
      return { kind: "delayed", says, fixes: [offerOn("endDelay", stay)] };
    }
    case "batch": {
      const wait = eventsOf(stay, "waiting").findLast((it) => it.cause === "batch");
      const says = `${waits} for its batch${wait ? ` to ${calleeOf(facts, wait).named}` : ""}, which goes when it is full, or by ${until}`;
      return (
        lacksWorker(facts, stay, Date.parse(until ?? "")) ?? {
          kind: "awaitingBatch",
          says,
          fixes: [offerOn("retry", stay)],
        }
      );
    }
    case "endpoint":
    case "subscription":
      return explained(waits, endpointReason(facts, delivery as Delivery & { state: "parked" }));
    case "group":
      return behind(facts, delivery, `in the group "${ownGroupOf(delivery)}"`);
    case "serialized":
      return behind(facts, delivery, `on the serialized queue "${queue.name}"`);
    case "command": {
      const { finding } = findAwaited(facts, delivery) ?? {};
      if (finding) return { ...finding, says: `waits for its command, which ${finding.says}` };
      return { kind: "inProgress", says: "waits for a monitor to run its command to the end", fixes: [] };
    }
    case "triggers":
    case "topic":
      return withLane(facts, stay, delivery);
    case "leased":
      return leased(stay, until);
    case "inhibited":
      return explained(waits, inhibitedReceives(facts, queue, NOW) as Reason);
    case "channel":
      return explained(`${waits} at the manager "${queue.manager}"`, channelReason(facts, queue, channel));
    case "unmatched":
      return explained(waits, unmatchedReason(facts, stay));
    case "reader":
      return whyNotReceived(facts, stay, delivery, findAwaited(facts, delivery)?.finding);
  }
}

import { counted } from "../../../common/counted.ts";
import { ALL_CUSTOMERS } from "../../catalog/names.ts";
import { describeTriggeringStep } from "../../delivery/programs/describe-step.ts";
import { type Message, publicId } from "../../engine/messages/message.ts";
import type { Crossing } from "../../engine/messages/route-steps.ts";
import type { AttemptStep, PublishedStep, Step } from "../../engine/messages/steps.ts";
import { isoTime } from "../../platform/clock.ts";
import { formatCount } from "../causes/wording.ts";
import { describeAcknowledgement, describeAsking, describeUnacknowledged } from "./describe-acknowledgement.ts";
import type { Happening } from "./timeline-event.ts";
import type { Viewer } from "./viewer.ts";

const DISCARD_CAUSES = {
  probe: "the probe has reached its destination",
  unmatched: "no rule matched",
  unsubscribed: "its subscription has been deleted",
  unwanted: "its subscription does not want it",
  outlived: "a customer's dead letter is kept for 30 days",
  tooOld: "it was past the queue's age limit",
  withdrawn: "the message that it was to be run for no longer needs it",
};

type Of<Type extends Happening["type"]> = Extract<Happening, { type: Type }>;

const MADE_AS = {
  forward: "Forwarded",
  reply: "Put as a reply",
  command: "Queued as a command",
  replay: "Replayed",
  triggerEvent: "Put as a trigger message",
  report: "Put as a report",
  journal: "Copied",
  deadLetter: "Dead-lettered",
  redrive: "Redriven",
  channel: "Transferred",
  subscription: "Copied",
};
const WAITS = {
  paused: "is paused",
  breaker: "is failing or overloaded, and its breaker is open",
  limit: "is at its limit",
  batch: "is sent batches, and the next was not yet full",
};
const BACKOUTS = {
  released: "Released by its reader",
  leaseExpired: "Its lease ran out",
  rolledBack: "Its transaction was rolled back",
};
const BY_HAND = { skipped: "Skipped", purged: "Purged", erased: "Erased" };
const CONSUMERS = {
  reader: "Acknowledged by its reader.",
  trigger: "Removed, since all its actions had succeeded.",
  monitor: "Taken by a monitor.",
  channel: "Taken by a channel.",
  subscription: "Delivered to its subscription.",
  alias: "Published as a new message, whose label begins with the alias's topic string.",
};

function timeOf(at: number | undefined): string | undefined {
  return at === undefined ? undefined : isoTime(at);
}

function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

function nextTry(retryAt: number | undefined): string | undefined {
  return retryAt === undefined ? undefined : `Next try at ${isoTime(retryAt)}.`;
}

function channelArrival(
  viewer: Viewer,
  queueId: number,
  step: Pick<Crossing, "channel" | "fromManager" | "targetQueue">,
): Happening {
  const { fromManager, targetQueue } = step;
  const channel = viewer.name("channel", step.channel);
  const summary = `Arrived for ${viewer.mention(queueId)} from the manager "${fromManager}" over the channel "${channel}".`;
  return { type: "arrived", summary, cause: "channel", from: null, channel, fromManager, targetQueue };
}

function describeOccasion({ name, time, skipped, by }: NonNullable<Message["properties"]["schedule"]>): string {
  if (by !== undefined) return `It is a run of the schedule "${name}" by hand.`;
  return sentences(
    `It is for ${isoTime(time)}.`,
    !!skipped && `The schedule skipped ${counted(skipped, "earlier time")}.`,
  );
}

/** The first arrival has no step of its own. */
export function describeFirstArrival(viewer: Viewer, { properties }: Message): Happening {
  const { queueId, parent, by, notBefore, crossing, probe, replayedFrom } = properties;
  if (crossing) return channelArrival(viewer, queueId, crossing);
  const delayedUntil = timeOf(notBefore);
  // A replay inherits `schedule` from its original, but no schedule put it.
  const schedule = parent ? undefined : properties.schedule;
  // A replay that an earlier release made has the `via` of its original, and went through nothing.
  const via = parent?.relation === "replay" && !replayedFrom ? undefined : viewer.via(properties.via);
  const put = viewer.queue(queueId)?.topic ? "Published" : "Put";
  const verb = parent ? MADE_AS[parent.relation] : probe ? "Put as a route probe" : put;
  const preposition = parent?.relation === "forward" || parent?.relation === "replay" ? "to" : "on";
  const summary = sentences(
    `${verb}${replayedFrom ? ` from ${viewer.mention(replayedFrom)}` : ""} ${preposition} ${viewer.mention(queueId)}${by ? ` by ${by}` : ""}.`,
    schedule && describeOccasion(schedule),
    delayedUntil && `Delayed until ${delayedUntil}.`,
    describeAsking(properties),
  );
  return {
    type: "arrived",
    summary,
    cause: parent?.relation ?? "put",
    from: viewer.queue(replayedFrom),
    by,
    delayedUntil,
    via,
    schedule: schedule && { name: schedule.name, manager: properties.source, time: isoTime(schedule.time) },
  };
}

/** A subscription's webhook is called by the subscription's id, and is no endpoint. */
function calleeOf(viewer: Viewer, id: number): { endpoint: string | undefined; name: string; kind: string } {
  const { name = "", subscription } = viewer.catalog.endpoint(id) ?? {};
  return subscription
    ? { endpoint: undefined, name, kind: "subscription" }
    : { endpoint: name, name, kind: "endpoint" };
}

export function describePublished(viewer: Viewer, topicId: number, step: PublishedStep): Of<"published"> {
  const { type, audience, count, others = 0, declined = 0 } = step;
  const customer =
    audience === undefined ? null : audience === topicId ? ALL_CUSTOMERS : viewer.name("customer", audience);
  const whom =
    customer === null ? "no customer" : customer === ALL_CUSTOMERS ? "all customers" : `the customer "${customer}"`;
  const summary = sentences(
    `It was for ${whom}, and ${count > 0 ? counted(count, "subscription") : "no subscription"} got a copy.`,
    others > 0 &&
      `${formatCount(others)} did not match its label${customer === ALL_CUSTOMERS ? "" : " or its customer"}.`,
    declined > 0 && `${formatCount(declined)} had a condition that did not hold.`,
    count + others + declined === 0 && "The topic had none.",
  );
  return { type, summary, customer, count, others, declined, declinedBy: [] };
}

export function describeAttempt(viewer: Viewer, step: AttemptStep): Of<"attempt"> {
  const { type, number, webhookId, delivered, url, status, cause, detail, response, responseHeaders, retryAt } = step;
  const { endpoint, name } = calleeOf(viewer, step.endpoint);
  const { batch, split, method } = step;
  const shared = batch ? `, in a batch of ${formatCount(batch.size)},` : "";
  const lack = cause === "token" ? "had no access token" : `had no answer (${cause})`;
  const answer = status ? `was answered with ${status}` : lack;
  return {
    ...{ type, endpoint, number, webhookId, delivered, url, status, cause, detail, response, responseHeaders },
    ...viewer.action(step),
    ...{ batch, split, method },
    summary: sentences(
      `Attempt ${number} to "${name}"${shared} ${answer}.`,
      detail,
      split && "The batch was split at once, which cost no retry.",
      nextTry(retryAt),
    ),
    durationMs: step.ms,
    retryAt: timeOf(retryAt),
  };
}

/** Words one stored step. Verdicts and attempts need the rule's version, and are worded with it. */
export function describeStep(
  viewer: Viewer,
  queueId: number,
  step: Exclude<Step, { type: "evaluated" | "attempt" }>,
): Happening {
  switch (step.type) {
    case "arrived": {
      const origin = step.from === undefined || step.from === queueId ? "" : ` from ${viewer.mention(step.from)}`;
      const summary = `Arrived on ${viewer.mention(queueId)}: ${MADE_AS[step.cause].toLowerCase()}${origin}.`;
      return { type: step.type, summary, cause: step.cause, from: viewer.queue(step.from), via: viewer.via(step.via) };
    }
    case "transferredIn":
      return channelArrival(viewer, queueId, step);
    case "waiting": {
      const { endpoint, name, kind } = calleeOf(viewer, step.endpoint);
      const summary = sentences(`Waited because the ${kind} "${name}" ${WAITS[step.cause]}.`, step.detail);
      return { type: step.type, summary, ...viewer.action(step), endpoint, cause: step.cause };
    }
    case "sent": {
      const action = viewer.action(step);
      const what = {
        forward: "Forwarded",
        reply: "Its reply went",
        command: "A command went",
        replay: "Replayed",
        subscription: "Its copy went",
      };
      const summary = `${what[step.as]} to ${viewer.mention(step.to)}${action.rule ? ` by the rule "${action.rule}"` : ""}.`;
      const to = viewer.queue(step.to);
      const childId = to && step.child ? publicId(step.child) : null;
      return { type: step.type, summary, ...action, as: step.as, to, childId };
    }
    case "actionFailed": {
      const action = viewer.action(step);
      const summary = sentences(`The action of the rule "${action.rule}" failed.`, step.detail, nextTry(step.retryAt));
      return { type: step.type, summary, ...action, detail: step.detail, retryAt: timeOf(step.retryAt) };
    }
    case "published":
      return describePublished(viewer, queueId, step);
    case "takenOver":
      return { type: step.type, summary: "Taken over from a worker that was lost, and may have begun its calls." };
    case "unmatched":
      return { type: step.type, summary: "No rule matched, so it stays for a reader." };
    case "received": {
      const { type, by, address } = step;
      const until = isoTime(step.until);
      const summary = `Received by ${by}${address ? ` from ${address}` : ""}, with a lease until ${until}.`;
      return { type, summary, by, address, until };
    }
    case "backedOut": {
      const { type, cause, backoutCount, detail, until } = step;
      const summary = sentences(`${BACKOUTS[cause]}; its backout count is ${backoutCount}.`, detail, nextTry(until));
      return { type, summary, cause, backoutCount, detail, until: timeOf(until) };
    }
    case "retryRequested": {
      const asked = viewer.queue(queueId)?.topic ? "Asked to be sent again by" : "Retried by";
      return { type: step.type, summary: `${asked} ${step.by}.`, by: step.by };
    }
    case "skipped":
    case "purged":
    case "erased":
      return { type: step.type, summary: `${BY_HAND[step.type]} by ${step.by}.`, by: step.by };
    case "redriven": {
      const summary = `Redriven to ${viewer.mention(step.to)} by ${step.by}.`;
      return { type: step.type, summary, by: step.by, to: viewer.queue(step.to) };
    }
    case "consumed":
      return { type: step.type, summary: CONSUMERS[step.by], by: step.by };
    case "discarded": {
      const { type, cause } = step;
      if (cause !== "failed") return { type, summary: `Discarded, since ${DISCARD_CAUSES[cause]}.`, cause };
      return { type, summary: `Its failure went back to the message that it was run for. ${step.detail}`, cause };
    }
    case "deadLettered": {
      const { type, reason, detail, copy = false } = step;
      const summary = `${copy ? "A copy was dead-lettered" : "Dead-lettered"} to ${viewer.mention(step.to)}. ${detail}`;
      return { type, summary, reason, detail, copy, to: viewer.queue(step.to) };
    }
    case "stuck":
      return { ...step, summary: `It failed in a dead-letter queue, and stays there. ${step.detail}` };
    case "transferred": {
      const { type, toManager, hops } = step;
      const channel = viewer.name("channel", step.channel);
      const summary = `Sent to the manager "${toManager}" over the channel "${channel}".`;
      return { type, summary, channel, toManager, hops };
    }
    case "notAcknowledged":
      return describeUnacknowledged(step);
    case "reported": {
      if (step.outcome) return describeAcknowledgement(step, step.outcome);
      const { type, conflict = false } = step;
      const summary = conflict
        ? "A conflict was reported, since this manager's report queue is not the one on the message."
        : "A report of the hop was made.";
      return { type, summary, conflict, childId: publicId(step.child) };
    }
    case "reportReceived": {
      const { event, manager, nextManager, hops, at, outcome } = step.sighting;
      const ending = outcome === "deadLettered" ? ", which dead-lettered it" : "";
      return {
        ...{ type: "hop", event, nextManager, hops, outcome },
        summary:
          event === "sent" ? `Sent from "${manager}" to "${nextManager}".` : `Received by "${manager}"${ending}.`,
        onManager: manager,
        reportedAt: isoTime(at),
        childId: publicId(step.child),
      };
    }
    default: {
      const event = describeTriggeringStep(viewer.catalog, step);
      const hidden = step.type === "triggerEvent" && !viewer.queue(step.to);
      return hidden && event.type === "triggerEvent" ? { ...event, initiationQueue: "" } : event;
    }
  }
}

import type { Stretch } from "./time-scale.ts";
import {
  type EventOf,
  isUnanswered,
  type Step,
  type Timeline,
  type TimelineEvent,
  type Wait,
} from "./timeline-data.ts";

export interface Span extends Stretch {
  kind: "instant" | "running" | "waiting" | "future";
}

export interface TimedStep {
  /** Stays the same while the timeline grows, so it can stand in a URL. */
  key: string;
  step: Step;
  manager: string;
  /** Null on a manager that is known only from its reports. */
  queue: string | null;
  messageId: string;
  /** The step itself, then any wait that follows from it. */
  spans: [Span, ...Span[]];
}

function stayOf({ messageId, manager, queue, subscription }: TimelineEvent | Wait): string {
  return `${messageId} ${manager} ${queue} ${subscription}`;
}

function continues(wait: Wait, began: EventOf<"waiting">): boolean {
  if (began.cause === "batch") return wait.cause === "batch" && stayOf(wait) === stayOf(began);
  const forCall = wait.cause === "endpoint" || wait.cause === "subscription";
  return forCall && stayOf(wait) === stayOf(began) && wait.endpoint === began.endpoint;
}

function span(kind: Span["kind"], start: number, end = start): Span {
  return { kind, start, end: Math.max(start, end) };
}

const departures = ["consumed", "deadLettered", "purged", "skipped", "discarded", "erased"];

/** Whether `later` puts an end to the wait, lease or run that `event` began. */
function ends(event: TimelineEvent, later: TimelineEvent): boolean {
  if (departures.includes(later.type)) return true;
  if (event.type === "runStarted") return later.type === "runEnded" || later.type === "backedOut";
  if ("rule" in event && "rule" in later) return later.rule === event.rule && later.trigger === event.trigger;
  return (
    !("rule" in event) && later.type !== "reported" && later.type !== "notAcknowledged" && later.type !== "runStarted"
  );
}

function spansOf(event: TimelineEvent, endOf: () => number, { route }: Timeline): TimedStep["spans"] {
  const at = Date.parse(event.at);
  const thenWaits = (first: Span, until: string | undefined): TimedStep["spans"] =>
    until ? [first, span("waiting", first.end, Math.min(Date.parse(until), endOf()))] : [first];
  switch (event.type) {
    case "attempt":
      return thenWaits(span("running", at, at + Math.round(event.durationMs)), event.retryAt);
    case "runEnded":
      return thenWaits(span("running", at - Math.round(event.ms), at), event.retryAt);
    case "runStarted":
      return [span("running", at, endOf())];
    case "received":
      return [span("waiting", at, endOf())];
    case "waiting":
      return [span("waiting", at, Math.min(event.until ? Date.parse(event.until) : Number.POSITIVE_INFINITY, endOf()))];
    case "arrived":
      return thenWaits(span("instant", at), event.delayedUntil);
    case "actionFailed":
      return thenWaits(span("instant", at), event.retryAt);
    case "backedOut":
      return thenWaits(span("instant", at), event.until);
    case "transferred": {
      const { receivedAt } = route.find(({ hop, to }) => hop === event.hops + 1 && to === event.toManager) ?? {};
      const local = receivedAt && Date.parse(receivedAt) <= endOf();
      return [local ? span("running", at, Date.parse(receivedAt)) : span("instant", at)];
    }
    default:
      return [span("instant", at)];
  }
}

/** Other installations have other clocks: their times are kept in the order of the hops, and before their reports. */
function timeReportedHops(events: TimelineEvent[], keyOf: (event: TimelineEvent) => string, now: number): TimedStep[] {
  const rank = (hop: EventOf<"hop">): number => hop.hops * 2 + Number(hop.event === "sent");
  const departure = events.find(({ type }) => type === "transferred") ?? events[0];
  let earliest = Date.parse(departure?.at ?? "");
  const hops = events.filter((event) => event.type === "hop").sort((a, b) => rank(a) - rank(b));
  const times = hops.map(({ reportedAt, at }) => {
    earliest = Math.max(earliest, Math.min(Date.parse(reportedAt), Date.parse(at)));
    return earliest;
  });
  return hops.map((step, index) => {
    const { onManager: manager, messageId, outcome } = step;
    const at = times[index] as number;
    // It waited on that manager until the next report, and if there is none, it may wait there still.
    const wait = outcome === "passedOn" ? [span("waiting", at, times[index + 1] ?? now)] : [];
    return { key: keyOf(step), step, manager, queue: null, messageId, spans: [span("instant", at), ...wait] };
  });
}

/** Gives every event, wait and unanswered hop its place and its stretches of time. */
export function timeSteps(timeline: Timeline, clock: number): TimedStep[] {
  const { events, waiting, route, message } = timeline;
  // The browser's clock may be behind the server's.
  const now = Math.max(clock, Date.parse(events.at(-1)?.at ?? message.sentAt));
  const counts = new Map<string, number>();
  const unique = (key: string): string => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count === 0 ? key : `${key}-${count}`;
  };
  const keyOf = ({ type, at }: TimelineEvent): string => unique(`${type}-${Date.parse(at).toString(36)}`);
  const waitingStays = new Set(waiting.map(stayOf));
  const untimedStays = new Set(waiting.filter(({ until }) => !until).map(stayOf));
  const lastKnown = new Map<string, number>();
  const local = [...Map.groupBy(events, stayOf)].flatMap(([stay, members]) =>
    members.flatMap((step, index): TimedStep[] => {
      const ending = (): TimelineEvent | undefined => members.find((later, at) => at > index && ends(step, later));
      if (step.type === "hop" || (step.type === "runStarted" && ending()?.type === "runEnded")) return [];
      const endOf = (): number => {
        const last = waitingStays.has(stay) ? undefined : events.at(-1);
        const { at } = (step.type === "transferred" ? undefined : ending()) ?? last ?? {};
        return at ? Date.parse(at) : now;
      };
      const spans = spansOf(step, endOf, timeline);
      const sent = step.type === "arrived" && members.find(({ type }, at) => at > index && type === "transferred");
      if (sent && spans.length === 1 && sent.at > step.at)
        spans.push(span("waiting", spans[0].end, Date.parse(sent.at)));
      // A message can wait for one action's endpoint while another action's retry is due at a set time.
      const retryAt = "retryAt" in step && untimedStays.has(stay) ? Date.parse(step.retryAt ?? "") : Number.NaN;
      if (retryAt > now && !ending()) spans.push(span("future", now, retryAt));
      lastKnown.set(stay, spans[0].kind === "running" ? spans[0].end : spans[0].start);
      // A wait that goes on is one row: the one that says where the message is now.
      if (step.type === "waiting" && !step.until && !ending() && waiting.some((wait) => continues(wait, step)))
        return [];
      return [{ key: keyOf(step), step, manager: step.manager, queue: step.queue, messageId: step.messageId, spans }];
    }),
  );
  const known = [...local, ...timeReportedHops(events, keyOf, now)];

  const waits = waiting.map((wait): TimedStep => {
    const { manager, queue, messageId, until, since } = wait;
    const sofar = span("waiting", lastKnown.get(stayOf(wait)) ?? Date.parse(since), now);
    const ahead = until && Date.parse(until) > now ? [span("future", now, Date.parse(until))] : [];
    // Under a peek trigger, a message waits on one queue both for the trigger and for a reader.
    const key = unique(
      `now-${messageId.slice(-6)}-${manager}-${queue}${wait.subscription ? `-${wait.subscription}` : ""}`,
    );
    return { key, step: { ...wait, type: "now" }, manager, queue, messageId, spans: [sofar, ...ahead] };
  });
  const unconfirmed = route
    .filter((hop) => isUnanswered(hop, timeline))
    .map((hop, index): TimedStep => {
      const sending = known.findLast(
        ({ step, manager }) => manager === hop.from && (step.type === "transferred" || step.type === "hop"),
      );
      const summary = `It was sent from "${hop.from}" to "${hop.to}", which has not reported that it arrived.`;
      return {
        ...{ key: `unconfirmed-${hop.hop}-${index}`, manager: hop.to, queue: null, messageId: message.id },
        step: { ...hop, type: "unconfirmed", summary },
        spans: [span("future", sending?.spans[0].start ?? now, now)],
      };
    });
  return [...known, ...waits, ...unconfirmed];
}

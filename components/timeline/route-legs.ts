import type { Tone } from "../ui/tone.ts";
import { type Hop, isUnanswered, type Timeline } from "./timeline-data.ts";

export interface Leg extends Hop {
  /** The end of the channel that is in this tenant. */
  channel: { name: string; manager: string } | null;
  unanswered: boolean;
  /** Null if either time is unknown, or if the two managers' clocks disagree about which came first. */
  ms: number | null;
}

function legOf(hop: Hop, timeline: Timeline): Leg {
  const crossing = timeline.events.find(
    (event) =>
      (event.type === "transferred" && event.manager === hop.from && event.toManager === hop.to) ||
      (event.type === "arrived" && event.manager === hop.to && event.fromManager === hop.from),
  );
  const ms = Date.parse(hop.receivedAt ?? "") - Date.parse(hop.sentAt ?? "");
  return {
    ...hop,
    unanswered: isUnanswered(hop, timeline),
    channel:
      crossing && "channel" in crossing && crossing.channel
        ? { name: crossing.channel, manager: crossing.manager }
        : null,
    ms: ms >= 0 ? ms : null,
  };
}

/** The hops as unbroken lines of managers. A fan-out to several managers makes a line for each. */
export function routeLegs(timeline: Timeline): [Leg, ...Leg[]][] {
  const lines: [Leg, ...Leg[]][] = [];
  for (const hop of timeline.route) {
    const leg = legOf(hop, timeline);
    const line = lines.find((legs) => legs.at(-1)?.to === hop.from && (legs.at(-1)?.hop ?? 0) < hop.hop);
    if (line) line.push(leg);
    else lines.push([leg]);
  }
  return lines;
}

const arrivals = {
  delivered: { word: "Delivered", tone: "success" },
  deadLettered: { word: "Dead-lettered", tone: "danger" },
  discarded: { word: "Reached", tone: "success" },
} as const;

/** What the manager at the end of a leg did with the message, and when. `waitedMs` is from its arrival to its departure. */
export function stopOf(leg: Leg): { word: string; tone: Tone; at: string | null; waitedMs?: number } {
  const { outcome, onward, receivedAt: at, leftAt, unanswered } = leg;
  if (onward === "sent") {
    const waitedMs = Date.parse(leftAt ?? "") - Date.parse(at ?? "");
    return { word: "Passed on", tone: "accent", at: leftAt, waitedMs: waitedMs >= 0 ? waitedMs : undefined };
  }
  if (unanswered) return { word: "No arrival reported", tone: "warning", at: null };
  if (onward === "waiting") return { word: "Waiting since", tone: "warning", at };
  if (outcome === "passedOn") return { word: "Last seen", tone: "warning", at };
  return outcome ? { ...arrivals[outcome], at } : { word: at ? "Received" : "Handed over", tone: "accent", at };
}

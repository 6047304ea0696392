import { type Hop, isUnanswered, type Timeline } from "./timeline-data.ts";

export interface Leg extends Hop {
  channel: string | null;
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
    channel: (crossing && "channel" in crossing && crossing.channel) || null,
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

import { z } from "zod";
import type { Crossing, Sighting } from "../../engine/messages/route-steps.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { History } from "./load-history.ts";
import { Outcome } from "./timeline-event.ts";
import type { Viewer } from "./viewer.ts";

export const Hop = z.object({
  hop: z.int().describe("The message's hop count once it has arrived."),
  from: z.string().nullable().describe("Null if the sending manager made no report."),
  to: z.string(),
  targetQueue: z.string(),
  sentAt: Time.nullable(),
  receivedAt: Time.nullable(),
  status: z.enum(["received", "unconfirmed"]).describe("`unconfirmed`: it was sent, and no arrival is known."),
  outcome: Outcome.nullable().describe("What the receiving manager did with it on arrival."),
  onward: z
    .enum(["sent", "waiting", "notSent"])
    .nullable()
    .describe("Of one that is to be passed on: it has left that manager, it waits there, or no departure is known."),
  leftAt: Time.nullable().describe("When the receiving manager sent it on."),
});
export type Hop = z.infer<typeof Hop>;

const NOT_ONWARD = { onward: null, leftAt: null };

type Seen = Sighting & { fromManager?: string };

function sightingsOf(viewer: Viewer, { message, steps }: History): Seen[] {
  const arrival = (queueId: number, crossing: Crossing): Seen[] => {
    const manager = viewer.queue(queueId)?.manager;
    return manager ? [{ ...crossing, event: "received", manager, nextManager: null }] : [];
  };
  const { crossing, queueId: first } = message.properties;
  const later = steps.flatMap(({ queueId, at, step }): Seen[] => {
    const manager = viewer.queue(queueId)?.manager;
    if (!manager) return [];
    if (step.type === "transferred") return [{ ...step, event: "sent", manager, nextManager: step.toManager }];
    if (step.type === "transferredIn") return arrival(queueId, { ...step, at });
    return step.type === "reportReceived" ? [step.sighting] : [];
  });
  return crossing ? [...arrival(first, crossing), ...later] : later;
}

/** The hops between managers, from local history and from reports. In order of hop count, since clocks differ. */
export function traceRoute(viewer: Viewer, history: History): Hop[] {
  const sightings = sightingsOf(viewer, history);
  const route = sightings
    .filter(({ event }) => event === "sent")
    .map(({ hops, manager, nextManager, targetQueue, at }): Hop => {
      const unanswered = { receivedAt: null, status: "unconfirmed", outcome: null, ...NOT_ONWARD } as const;
      return { hop: hops + 1, from: manager, to: nextManager ?? "", targetQueue, sentAt: isoTime(at), ...unanswered };
    });
  for (const { event, hops, manager, fromManager = null, targetQueue, at, outcome = null } of sightings) {
    if (event !== "received") continue;
    const answer = { receivedAt: isoTime(at), status: "received", outcome } as const;
    const sent = route.find(({ hop, to, status }) => hop === hops && to === manager && status === "unconfirmed");
    if (sent) Object.assign(sent, answer);
    else route.push({ hop: hops, from: fromManager, to: manager, targetQueue, sentAt: null, ...answer, ...NOT_ONWARD });
  }
  const waitsAt = new Set(
    history.deliveries.filter(({ data }) => data.destination).map(({ queueId }) => viewer.queue(queueId)?.manager),
  );
  for (const hop of route) {
    const next = route.find(({ hop: count, from }) => count === hop.hop + 1 && (from ?? hop.to) === hop.to);
    if (next) Object.assign(hop, { onward: "sent", leftAt: next.sentAt });
    else if (hop.outcome === "passedOn") hop.onward = waitsAt.has(hop.to) ? "waiting" : "notSent";
  }
  return route.sort((a, b) => a.hop - b.hop);
}

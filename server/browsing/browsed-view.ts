import { z } from "zod";
import type { Catalog } from "../catalog/catalog.ts";
import { type Delivery, LANE } from "../messages/delivery.ts";
import { MessageView, messageView, Time } from "../messages/message-view.ts";
import { isoTime } from "../platform/clock.ts";
import type { Found } from "./scan.ts";
import { MessageState, type Sighting, stayOf } from "./sighting.ts";

export const Standing = z.object({
  state: MessageState,
  why: z.string().optional().describe("Why it waits, in a sentence."),
  until: Time.optional().describe("When its delay, its wait for a retry or its lease ends."),
  endedAt: Time.optional().describe("When it left the queue."),
});

export const BrowsedView = MessageView.extend(Standing.shape);
export type BrowsedView = z.infer<typeof BrowsedView>;

function whyReady(catalog: Catalog, { side, queueId }: Delivery): string {
  const settings = catalog.byId("queue", queueId)?.settings;
  if (side === LANE) return "The queue's triggers are working on it, or will in its turn.";
  if (settings?.receiveEnabled === false) return "Receives from this queue are inhibited.";
  return settings?.type === "transmission" ? "It waits for its channel." : "It waits for a reader.";
}

export function whyItWaits(catalog: Catalog, state: MessageState, delivery: Delivery): string {
  switch (state) {
    case "unmatched":
      return "No rule matched it, so it waits for a reader or a change of rules.";
    case "delayed":
      return "Its sender delayed it.";
    case "retrying":
      return delivery.side === LANE ? "An action failed, and will be retried." : "A reader gave it back with a delay.";
    case "leased":
      return "A reader has it.";
    case "parked": {
      const endpoint = catalog.byId("endpoint", delivery.parkedOn ?? 0);
      const cause = endpoint?.settings.paused ? "is paused" : "is at its limit or behind an open breaker";
      return `It waits for the endpoint "${endpoint?.name}", which ${cause}.`;
    }
    case "blocked":
      return "It is behind an earlier message of its group.";
    case "stuck":
      return "It failed in a dead-letter queue, and stays until someone retries, redrives or purges it.";
    default:
      return whyReady(catalog, delivery);
  }
}

export function standingOf(catalog: Catalog, { state, at, delivery }: Sighting): z.infer<typeof Standing> {
  if (!delivery) return { state, endedAt: isoTime(at) };
  const until = delivery.data.leasedUntil ?? delivery.data.notBefore;
  return { state, why: whyItWaits(catalog, state, delivery), until: until === undefined ? undefined : isoTime(until) };
}

export function browsedViews(catalog: Catalog, found: Found[], bodies: boolean): BrowsedView[] {
  return found.flatMap(({ message, ...sighting }) => {
    if (!message) return [];
    const view = messageView(catalog, message, stayOf(sighting, message));
    const withheld = bodies ? {} : { body: undefined, bodyBase64: undefined };
    return { ...view, size: message.size, ...withheld, ...standingOf(catalog, sighting) };
  });
}

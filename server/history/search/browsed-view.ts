import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Caller } from "../../engine/caller.ts";
import { MessageView, messageView } from "../../engine/messages/message-view.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { explainWait } from "../timeline/explain-wait.ts";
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

type States = ReadonlyMap<number, QueueState>;

/** The states that say why these wait: their queues', and for a transmission queue the channels'. */
export async function statesBehind({ services, catalog }: Caller, sightings: Sighting[]): Promise<States> {
  const ids = [...new Set(sightings.flatMap(({ delivery }) => delivery?.queueId ?? []))];
  if (ids.length === 0) return new Map();
  const transmits = ids.some((id) => catalog.byId("queue", id)?.settings.type === "transmission");
  const channels = transmits ? catalog.all("channel").map(({ id }) => id) : [];
  return readStates(services.pool, catalog.tenantId, [...ids, ...channels]);
}

export function standingOf(
  catalog: Catalog,
  { state, at, delivery }: Sighting,
  states: States,
): z.infer<typeof Standing> {
  const queue = delivery && catalog.byId("queue", delivery.queueId);
  if (!delivery || !queue) return { state, endedAt: isoTime(at) };
  const { summary, until } = explainWait(catalog, queue, delivery, states);
  return { state, why: summary, until: until ?? undefined };
}

export function browsedViews(
  catalog: Catalog,
  found: Found[],
  bodies: boolean,
  states: States = new Map(),
): BrowsedView[] {
  return found.flatMap(({ message, ...sighting }) => {
    if (!message) return [];
    const view = messageView(
      catalog,
      bodies ? message : { ...message, body: Buffer.alloc(0) },
      stayOf(sighting, message),
    );
    const withheld = bodies ? {} : { body: undefined, bodyBase64: undefined };
    return { ...view, size: message.size, ...withheld, ...standingOf(catalog, sighting, states) };
  });
}

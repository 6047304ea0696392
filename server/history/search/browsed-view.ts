import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { NextCursor } from "../../catalog/listing.ts";
import type { Caller } from "../../engine/caller.ts";
import { MessageView, messageView } from "../../engine/messages/message-view.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { explainWait, isBehindHead } from "../timeline/explain-wait.ts";
import { Viewer } from "../timeline/viewer.ts";
import { readBodyStarts } from "./body-starts.ts";
import { TextMatch } from "./match-text.ts";
import { copiesOfPublished, PublishedCopies } from "./published-copies.ts";
import type { Found, Page } from "./scan.ts";
import { MessageState, type Sighting, stayOf } from "./sighting.ts";
import { timeOfId } from "./walks.ts";

export const Standing = z.object({
  state: MessageState,
  topic: z.literal(true).optional().describe("`queue` is a topic."),
  subscription: z.string().optional().describe("Whose copy, or whose copy's dead letter, it is."),
  copies: PublishedCopies.optional().describe("Of a published message: what became of its copies."),
  why: z.string().optional().describe("Why it waits, in a sentence."),
  until: Time.optional().describe("When its delay, its wait for a retry or its lease ends."),
  endedAt: Time.optional().describe("When it left the queue."),
});

type Standing = z.infer<typeof Standing>;

export const BrowsedView = MessageView.extend({
  ...Standing.shape,
  bodyStart: z.string().optional().describe("The start of the body as one line, if it was asked for and is text."),
  match: TextMatch.optional().describe("Where it has the text that was looked for."),
});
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

/** Gives a function that says a sighting's state and why it waits, as far as the caller may know. */
export async function standingsOf(caller: Caller, sightings: Sighting[]): Promise<(sighting: Sighting) => Standing> {
  const viewer = new Viewer(caller.catalog, caller.scope);
  const states = await statesBehind(caller, sightings);
  const copiesOf = await copiesOfPublished(caller, sightings);
  return (sighting) => ({
    ...standingOf(caller.catalog, seenBy(viewer, sighting), states),
    copies: copiesOf(sighting),
  });
}

function seenBy(viewer: Viewer, sighting: Sighting): Sighting {
  return { ...sighting, delivery: sighting.delivery && viewer.delivery(sighting.delivery) };
}

function standingOf(catalog: Catalog, { state, at, queueId, delivery }: Sighting, states: States): Standing {
  const queue = catalog.byId("queue", queueId);
  if (!delivery || !queue) return { state, topic: queue?.settings.type === "topic" || undefined, endedAt: isoTime(at) };
  const { summary, until, topic, subscription } = explainWait(catalog, queue, delivery, states);
  return {
    topic,
    subscription,
    state: isBehindHead(delivery, states) ? "blocked" : state,
    why: summary,
    until: until ?? undefined,
  };
}

export function browsedViews(
  { catalog, scope }: Pick<Caller, "catalog" | "scope">,
  found: Found[],
  bodies: boolean,
  standing: (sighting: Sighting) => Standing = (it) =>
    standingOf(catalog, seenBy(new Viewer(catalog, scope), it), new Map()),
): BrowsedView[] {
  const viewer = new Viewer(catalog, scope);
  return found.flatMap(({ message, match, ...sighting }) => {
    if (!message) return [];
    const view = messageView(
      catalog,
      bodies ? message : { ...message, body: Buffer.alloc(0) },
      stayOf(seenBy(viewer, sighting), message),
    );
    const withheld = bodies ? {} : { body: undefined, bodyBase64: undefined, attributes: undefined };
    return { ...view, size: message.size, ...withheld, match, ...standing(sighting) };
  });
}

export const BrowsedPage = z.object({
  messages: z.array(BrowsedView),
  nextCursor: NextCursor.describe("A page may be short, or empty, before the end. Go on until this is null."),
  examined: z.int().describe("How many messages this page looked at, whether they matched or not."),
  searchedTo: Time.optional().describe("Where the search goes newest first: when the last of those was put."),
});

export async function browsedPage(
  caller: Caller,
  { found, nextCursor, examined }: Page,
  { bodies, bodyStarts }: { bodies: boolean; bodyStarts?: boolean },
): Promise<z.infer<typeof BrowsedPage>> {
  const { services, catalog } = caller;
  const starts = await readBodyStarts(services.pool, catalog.tenantId, bodyStarts ? found : []);
  const standing = await standingsOf(caller, found);
  const messages = found.flatMap((one) =>
    browsedViews(caller, [one], bodies, standing).map((view) => ({ ...view, bodyStart: starts.get(one.messageId) })),
  );
  const reached = examined > 0 ? /^message\.(.+)/.exec(nextCursor ?? "")?.[1] : undefined;
  return { messages, nextCursor, examined, searchedTo: reached && isoTime(timeOfId(reached)) };
}

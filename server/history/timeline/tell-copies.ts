import { z } from "zod";
import { publicId } from "../../engine/messages/message.ts";
import { CopyCounts, CopyOutcome, countsOf } from "./count-copies.ts";
import type { History } from "./load-history.ts";
import type { Viewer } from "./viewer.ts";

const MOST_LISTED = 50;

export const Copies = CopyCounts.extend({
  messageId: z.string(),
  topic: z.string(),
  manager: z.string(),
  subscriptions: z
    .array(
      z.object({
        name: z.string(),
        customer: z.string().nullable(),
        outcome: CopyOutcome,
        told: z.boolean().describe("Its events are in this timeline. For any other, ask with `subscription`."),
      }),
    )
    .describe(`Up to ${MOST_LISTED}: those that are told, and then the most troubled.`),
});
export type Copies = z.infer<typeof Copies>;

/** For each of a message's topics that the viewer may peek. */
export function copiesOf(viewer: Viewer, { message, topics, tallies, told, steps }: History): Copies[] {
  return topics.flatMap((id) => {
    const place = viewer.queue(id);
    // The message that an alias published in its place has the copies.
    const replaced = steps.some(
      ({ queueId, step }) => queueId === id && step.type === "consumed" && step.by === "alias",
    );
    if (!place || replaced) return [];
    const own = tallies.filter(({ topicId }) => topicId === id);
    const subscriptions = own
      .flatMap(({ outcome, subscriptions }) =>
        subscriptions.map((id) => {
          const { name = "", settings } = viewer.subscription(id) ?? {};
          return { name, customer: settings?.customer ?? null, outcome, told: told.includes(id) };
        }),
      )
      .sort((a, b) => Number(b.told) - Number(a.told))
      .slice(0, MOST_LISTED);
    return {
      ...countsOf(own),
      messageId: publicId(message.id),
      topic: place.queue,
      manager: place.manager,
      subscriptions,
    };
  });
}

import { z } from "zod";
import { counted } from "../../../common/counted.ts";
import type { Caller } from "../../engine/caller.ts";
import { CopyCounts, countsOf, describeCounts, tallyCopies } from "../timeline/count-copies.ts";
import type { Sighting } from "./sighting.ts";

/**
 * Counting outcomes reads every copy. After this many in one page, further messages say only how many copies were made.
 */
const COUNTED_IN_PAGE = 100_000;

export const PublishedCopies = CopyCounts.partial().required({ total: true }).extend({ summary: z.string() });
export type PublishedCopies = z.infer<typeof PublishedCopies>;

/** What became of the copies of those among the sightings that are publications. */
export async function copiesOfPublished(
  { services, catalog }: Caller,
  sightings: Sighting[],
): Promise<(sighting: Sighting) => PublishedCopies | undefined> {
  let left = COUNTED_IN_PAGE;
  const within = sightings.filter(({ state, copied = 0 }) => {
    if (state !== "published" || left <= 0) return false;
    left -= copied;
    return true;
  });
  const keyOf = (messageId: string, topicId: number): string => `${messageId} ${topicId}`;
  const publications = new Map(
    within.map(({ messageId, queueId }) => [keyOf(messageId, queueId), { messageId, topicId: queueId }]),
  );
  const tallies = Map.groupBy(await tallyCopies(services.pool, catalog.tenantId, [...publications.values()]), (it) =>
    keyOf(it.messageId, it.topicId),
  );
  return ({ state, messageId, queueId, copied = 0 }) => {
    if (state !== "published") return undefined;
    const key = keyOf(messageId, queueId);
    if (!publications.has(key))
      return { total: copied, summary: `It was copied for ${counted(copied, "subscription")}.` };
    const counts = countsOf(tallies.get(key) ?? []);
    return { ...counts, summary: `It was ${describeCounts(counts)}.` };
  };
}

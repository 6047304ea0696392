import { z } from "zod";
import { NextCursor } from "../../catalog/listing.ts";
import { Label } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { LAST_ID } from "../search/walks.ts";
import { copiedMessageIds, readCopyRecords, type Subscription } from "./copy-records.ts";
import { DeliveryStatus, DeliverySummary, holdOn, summaryOf } from "./delivery-view.ts";

/** No index has a delivery's status or label, so a filter looks at no more than this many in one request. */
const MOST_SEARCHED = 2000;
const SEARCHED_AT_ONCE = 250;

export const DeliveriesInput = z.strictObject({
  status: DeliveryStatus.optional(),
  label: Label.optional().describe("Only those with exactly this label."),
  cursor: z
    .string()
    .regex(/^[0-9a-f]{32}$/, "must be the nextCursor of an earlier page")
    .nullish(),
  limit: z.int().min(1).max(250).default(50),
});

export const DeliveriesPage = z.object({
  deliveries: z.array(DeliverySummary),
  nextCursor: NextCursor.describe("With a filter, a page can be short or empty and still have one."),
});

/** The newest first. */
export async function listDeliveries(
  caller: Caller,
  subscription: Subscription,
  { status, label, cursor, limit }: z.infer<typeof DeliveriesInput>,
): Promise<z.infer<typeof DeliveriesPage>> {
  const step = status === undefined && label === undefined ? limit : SEARCHED_AT_ONCE;
  const deliveries: DeliverySummary[] = [];
  const hold = await holdOn(caller, subscription);
  let before = cursor ?? LAST_ID;
  for (let searched = 0; searched < MOST_SEARCHED && deliveries.length < limit; searched += step) {
    const ids = await copiedMessageIds(caller, subscription, "desc", before, step + 1);
    for (const record of await readCopyRecords(caller, subscription, ids.slice(0, step))) {
      const summary = summaryOf(record, hold);
      if ((status ?? summary.status) !== summary.status || (label ?? summary.label) !== summary.label) continue;
      if (deliveries.length === limit) return { deliveries, nextCursor: before };
      deliveries.push(summary);
      before = record.id;
    }
    if (ids.length <= step) return { deliveries, nextCursor: null };
    before = ids[step - 1] as string;
  }
  return { deliveries, nextCursor: before };
}

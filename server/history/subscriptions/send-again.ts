import { z } from "zod";
import { keyOf } from "../../catalog/kinds.ts";
import { isForSubscription } from "../../delivery/topics/subscribers.ts";
import type { Caller } from "../../engine/caller.ts";
import { publicId } from "../../engine/messages/message.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import { Refusal } from "../../platform/errors.ts";
import {
  type CopyRecord,
  hasHadCopy,
  noSuchDelivery,
  readCopyRecords,
  type Subscription,
  withCopyUnderWay,
} from "./copy-records.ts";
import { outcomeOf } from "./delivery-view.ts";
import { wasPublishedFor } from "./publications.ts";
import { isStopped, refuseStopped, resend } from "./resend.ts";
import { mayWant, meetingConditions } from "./wanted-messages.ts";

export const SentAgain = z.object({
  outcome: z
    .enum(["queued", "retried", "waiting"])
    .describe("`queued`: it has a new copy. `retried`: its retry is due now. `waiting`: it was on its way already."),
});

function erased(): Refusal {
  return new Refusal("conflict", "It was erased, or is no longer kept, so it cannot be sent again.");
}

/** Refuses a message that the subscription has never had, unless it would get it if it were published now. */
async function requireWanted(caller: Caller, subscription: Subscription, record: CopyRecord): Promise<void> {
  if (!mayWant(caller, subscription, record) || (await meetingConditions(caller, subscription, [record])).length === 0)
    throw new Refusal("conflict", "It does not pass the filters that are set here, so it was not sent.");
}

async function isUnderWay(caller: Caller, subscription: Subscription, record: CopyRecord): Promise<boolean> {
  const { id, waiting, properties } = record;
  if (hasHadCopy(record)) {
    if (properties.erasedAt !== undefined) throw erased();
    const { status } = outcomeOf(record);
    return (status === "waiting" || status === "retrying") && waiting?.state !== "scheduled";
  }
  if (!isForSubscription(caller.catalog, subscription, record)) throw noSuchDelivery(id);
  // The publication is read first. Once it is recorded the topic makes no further first copy, so none can appear after
  // the second read.
  const published = await wasPublishedFor(caller, subscription, record);
  if ((await withCopyUnderWay(caller, subscription, [id])).has(id)) return true;
  if (!published) throw noSuchDelivery(id);
  if (properties.erasedAt !== undefined) throw erased();
  await requireWanted(caller, subscription, record);
  return false;
}

export async function sendAgain(
  caller: Caller,
  subscription: Subscription,
  id: string,
): Promise<z.infer<typeof SentAgain>> {
  const { services, scope } = caller;
  const [record] = await readCopyRecords(caller, subscription, [id]);
  if (!record) throw noSuchDelivery(id);
  if (await isUnderWay(caller, subscription, record)) return { outcome: "waiting" };
  const [outcome = "changed"] = await resend(caller, subscription, [record]);
  if (outcome === "changed") return { outcome: "waiting" };
  if (outcome === "gone") throw erased();
  if (outcome === "held") throw new Refusal("conflict", "It is being dealt with elsewhere. Try again in a moment.");
  if (isStopped(outcome)) throw refuseStopped(outcome);
  await recordAudit(services.prisma, scope, services.clock.now(), {
    action: "message.sentAgain",
    subject: publicId(id),
    after: { subscription: keyOf("subscription", subscription.name, subscription.manager) },
  });
  return { outcome };
}

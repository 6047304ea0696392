import { z } from "zod";
import { openBreakers } from "../../delivery/endpoints/open-breakers.ts";
import type { Caller } from "../../engine/caller.ts";
import { publicId } from "../../engine/messages/message.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { CopyRecord, Subscription } from "./copy-records.ts";

export const DeliveryStatus = z.enum(["delivered", "retrying", "waiting", "failed", "discarded"]);
export type DeliveryStatus = z.infer<typeof DeliveryStatus>;

const WaitsFor = z.enum(["paused", "breaker", "limit", "earlier", "batch"]);

/** It holds none of the tenant's names, so a customer may see it. */
export const DeliverySummary = z.object({
  id: z.string().describe("The message's."),
  label: z.string(),
  publishedAt: Time,
  status: DeliveryStatus,
  attempts: z.int(),
  lastAttemptAt: Time.nullable(),
  lastStatus: z.int().nullable().describe("The status code of the last answer."),
  lastCause: z.string().nullable().describe("Why the last attempt had no answer, such as dns, refused or timeout."),
  nextTryAt: Time.nullable(),
  waitsFor: WaitsFor.nullable().describe(
    "The webhook's pause, breaker or limit, an earlier message of its group, or its batch.",
  ),
  reason: z.string().nullable().describe("Why it failed or was discarded, such as retriesExhausted or purged."),
  erased: z.boolean(),
});
export type DeliverySummary = z.infer<typeof DeliverySummary>;

/**
 * A failed delivery stays failed when its dead letter is purged or received, since the subscription still lacks the
 * message.
 */
export function outcomeOf({ lastMove, waiting, lastAttempt }: CopyRecord): Pick<DeliverySummary, "status" | "reason"> {
  if (!waiting) {
    if (lastMove?.type === "consumed" || lastMove?.type === "sent") return { status: "delivered", reason: null };
    if (lastMove?.type === "deadLettered") return { status: "failed", reason: lastMove.reason };
    if (lastMove?.type === "discarded") return { status: "discarded", reason: lastMove.cause };
    if (lastMove?.type === "purged" || lastMove?.type === "erased")
      return { status: "discarded", reason: lastMove.type };
  }
  return { status: lastAttempt?.delivered === false ? "retrying" : "waiting", reason: null };
}

type Hold = "paused" | "breaker" | "limit";

/** What keeps the subscription's parked copies waiting now. Each of them has noted only why it began to wait. */
export async function holdOn({ services, catalog }: Caller, { id, settings }: Subscription): Promise<Hold> {
  if (settings.webhook?.paused) return "paused";
  return (await openBreakers(services, catalog, [id])).length > 0 ? "breaker" : "limit";
}

function waitsFor({ waiting }: CopyRecord, hold: Hold): DeliverySummary["waitsFor"] {
  if (waiting?.state === "blocked") return "earlier";
  if (waiting?.state === "parked") return hold;
  return waiting?.state === "scheduled" ? (WaitsFor.safeParse(waiting.data.actions?.[0]?.waiting).data ?? null) : null;
}

export function summaryOf(record: CopyRecord, hold: Hold): DeliverySummary {
  const { id, label, properties, attempts, lastAttempt, waiting } = record;
  const retryAt = waiting?.state === "scheduled" ? waiting.data.retryAt : undefined;
  return {
    id: publicId(id),
    label: label ?? "",
    publishedAt: isoTime(properties.sentAt),
    ...outcomeOf(record),
    attempts,
    lastAttemptAt: lastAttempt && isoTime(lastAttempt.at),
    lastStatus: lastAttempt?.status ?? null,
    lastCause: lastAttempt?.cause ?? null,
    nextTryAt: retryAt === undefined ? null : isoTime(retryAt),
    waitsFor: waitsFor(record, hold),
    erased: properties.erasedAt !== undefined,
  };
}

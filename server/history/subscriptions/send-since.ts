import { z } from "zod";
import { keyOf } from "../../catalog/kinds.ts";
import { NextCursor } from "../../catalog/listing.ts";
import type { Caller } from "../../engine/caller.ts";
import { lastIdAt } from "../../engine/messages/message.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import { Instant } from "../search/criteria.ts";
import {
  type CopyRecord,
  copiedMessageIds,
  hasHadCopy,
  readCopyRecords,
  type Subscription,
  withCopyUnderWay,
} from "./copy-records.ts";
import { outcomeOf } from "./delivery-view.ts";
import { type Passed, publicationsOfCustomer, publicationsOfTopic } from "./publications.ts";
import { isStopped, refuseStopped, resend } from "./resend.ts";
import { mayWant, meetingConditions } from "./wanted-messages.ts";

/** A commit of this many holds up the event loop for a few milliseconds. */
const PAGE = 250;
const PAGES_PER_REQUEST = 4;
/** A page ends early when it has to read this many bytes of bodies, or to look through this many others' copies. */
const PAGE_BYTES = 8 * 2 ** 20;
const PAGE_COPIES = 100_000;

export const SinceInput = z.strictObject({
  since: Instant.describe("Of the messages that were published at this time or later."),
  cursor: z
    .string()
    .regex(/^\d{1,15}-[0-9a-f]{32}-\d{1,15}-\d{1,15}$/, "must be the nextCursor of an earlier answer")
    .nullish(),
});
type SinceInput = z.infer<typeof SinceInput>;

export const SentSince = z.object({
  sent: z.int().describe("How many this request has put on their way."),
  skipped: z.int().describe("How many it could not: they were erased meanwhile, or a reader has their dead letter."),
  nextCursor: NextCursor.describe("Repeat the request with it until it is null."),
});
type SentSince = z.infer<typeof SentSince>;

/** Where a walk has come to. Some go by the message's id, and one by the time and id of its publication. */
type Position = Pick<Passed, "id" | "at" | "eventId">;

interface Page {
  /** All that it has looked at, in order. */
  seen: Position[];
  toSend: CopyRecord[];
  more: boolean;
}

/** `until` is when the first request came, so that a walk ends however fast messages are published. */
type Walk = (after: Position, until: number) => Promise<Page>;

function startOf({ since, cursor }: SinceInput, now: number): [until: number, after: Position] {
  const from = Math.max(1, Date.parse(since));
  if (!cursor) return [Math.ceil(now), { id: lastIdAt(from - 1), at: from, eventId: 0 }];
  const [until, id, at, eventId] = cursor.split("-");
  return [Number(until), { id: id as string, at: Number(at), eventId: Number(eventId) }];
}

async function sendAll(
  caller: Caller,
  subscription: Subscription,
  input: SinceInput,
  action: string,
  walk: Walk,
): Promise<SentSince> {
  const { prisma, clock } = caller.services;
  let [until, after] = startOf(input, clock.now());
  let [sent, skipped, more] = [0, 0, true];
  try {
    for (let pages = 0; more && pages < PAGES_PER_REQUEST; pages++) {
      const page = await walk(after, until);
      const results = page.toSend.length > 0 ? await resend(caller, subscription, page.toSend) : [];
      sent += results.filter((it) => it === "queued" || it === "retried").length;
      skipped += results.filter((it) => it === "gone" || it === "held").length;
      const stopped = results.find(isStopped);
      if (stopped) {
        // If some were sent, their count is answered. The next request goes on from this message, and is refused if it
        // still cannot be sent.
        if (sent === 0) throw refuseStopped(stopped);
        after = page.seen[page.seen.findIndex(({ id }) => id === page.toSend[results.length - 1]?.id) - 1] ?? after;
        break;
      }
      [after, more] = [page.seen.at(-1) ?? after, page.more];
    }
  } finally {
    const subject = keyOf("subscription", subscription.name, subscription.manager);
    const record = { action, subject, after: { since: input.since, sent } };
    if (sent > 0) await recordAudit(prisma, caller.scope, clock.now(), record);
  }
  return { sent, skipped, nextCursor: more ? [until, after.id, after.at, after.eventId].join("-") : null };
}

function hasFailed(record: CopyRecord): boolean {
  if (record.properties.erasedAt !== undefined) return false;
  return record.waiting?.state === "scheduled" || outcomeOf(record).status === "failed";
}

/** Sends again what has failed for good, and retries now what waits for a retry. The oldest go first. */
export function recoverFailures(caller: Caller, subscription: Subscription, input: SinceInput): Promise<SentSince> {
  return sendAll(caller, subscription, input, "subscription.recovered", async (after, until) => {
    const found = await copiedMessageIds(caller, subscription, "asc", after.id, PAGE);
    const ids = found.filter((id) => id <= lastIdAt(until));
    const toSend = (await readCopyRecords(caller, subscription, ids)).filter(hasFailed);
    return { seen: ids.map((id) => ({ ...after, id })), toSend, more: ids.length === PAGE };
  });
}

/**
 * As many of the first publications as one page's limits allow, and at least one. Only those in `missed` count towards
 * the limits.
 */
function affordable(publications: Passed[], missed: Map<string, CopyRecord>, readsBodies: boolean): Passed[] {
  let share = 0;
  const over = publications.findIndex(({ id, copies }) => {
    if (share >= 1) return true;
    const record = missed.get(id);
    if (record) share += (copies ?? 0) / PAGE_COPIES + (readsBodies ? record.size / PAGE_BYTES : 0);
    return false;
  });
  return over < 0 ? publications : publications.slice(0, over);
}

/** Sends what the subscription has never had a copy of, and would get if it were published now. The oldest go first. */
export function sendMissed(caller: Caller, subscription: Subscription, input: SinceInput): Promise<SentSince> {
  const { customer, conditions } = subscription.settings;
  return sendAll(caller, subscription, input, "subscription.missedSent", async (after, until) => {
    const publications = customer
      ? (await publicationsOfCustomer(caller, subscription, after.id, PAGE)).filter(({ id }) => id <= lastIdAt(until))
      : (await publicationsOfTopic(caller, subscription, after, PAGE)).filter(({ at }) => at <= until);
    const ids = publications.flatMap(({ id, copies }) => (copies === null ? [] : id));
    const records = await readCopyRecords(caller, subscription, ids);
    const missed = new Map(
      records.filter((it) => !hasHadCopy(it) && mayWant(caller, subscription, it)).map((it) => [it.id, it]),
    );
    const seen = affordable(publications, missed, conditions.length > 0);
    const candidates = seen.flatMap(({ id }) => missed.get(id) ?? []);
    const underWay = await withCopyUnderWay(
      caller,
      subscription,
      candidates.map(({ id }) => id),
    );
    const uncopied = candidates.filter(({ id }) => !underWay.has(id));
    const more = publications.length === PAGE || seen.length < publications.length;
    return { seen, toSend: await meetingConditions(caller, subscription, uncopied), more };
  });
}

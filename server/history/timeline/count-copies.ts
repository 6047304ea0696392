import type pg from "pg";
import { z } from "zod";
import { counted } from "../../../common/counted.ts";
import { formatCount, joined } from "../causes/wording.ts";
import { readByIndex } from "../search/read-by-index.ts";
import { COPY_OUTCOMES } from "./copies.sql.ts";

/**
 * The most troubled first. `held`: it waits for its webhook, or behind its group. `unwanted`: it was offered to the
 * subscription later and did not match, so it counts as no copy.
 */
export const CopyOutcome = z.enum([
  "deadLettered",
  "retrying",
  "held",
  "discarded",
  "sending",
  "delivered",
  "unwanted",
]);
export type CopyOutcome = z.infer<typeof CopyOutcome>;

export const CopyCounts = z.object({
  total: z.int().describe("How many subscriptions got a copy."),
  delivered: z.int().describe("A webhook took it, or it was put on the subscription's queue."),
  waiting: z.int(),
  deadLettered: z.int(),
  discarded: z.int().describe("Purged or erased, or its subscription was deleted."),
});
export type CopyCounts = z.infer<typeof CopyCounts>;

/** A message on a topic. */
export interface Publication {
  messageId: string;
  topicId: number;
}

/** The copies of one publication that have come to the same. */
export interface Tally extends Publication {
  outcome: CopyOutcome;
  count: number;
  /** The ids of the first few. */
  subscriptions: number[];
}

/** The database goes through every copy, and sends a row for each outcome, the most troubled first. */
export async function tallyCopies(
  pool: pg.Pool,
  tenantId: number,
  publications: Publication[],
  { named = 0, only }: { named?: number; only?: number[] } = {},
): Promise<Tally[]> {
  if (publications.length === 0) return [];
  const keys = [publications.map(({ messageId }) => messageId), publications.map(({ topicId }) => topicId)];
  const tallies = await readByIndex<Tally>(pool, COPY_OUTCOMES, [tenantId, ...keys, only ?? null, named]);
  return tallies.sort((a, b) => CopyOutcome.options.indexOf(a.outcome) - CopyOutcome.options.indexOf(b.outcome));
}

export function countsOf(tallies: Tally[]): CopyCounts {
  const sum = (...outcomes: CopyOutcome[]): number =>
    tallies.reduce((sum, { outcome, count }) => sum + (outcomes.includes(outcome) ? count : 0), 0);
  return {
    total: sum(...CopyOutcome.options) - sum("unwanted"),
    delivered: sum("delivered"),
    waiting: sum("retrying", "held", "sending"),
    deadLettered: sum("deadLettered"),
    discarded: sum("discarded"),
  };
}

/** A clause to follow "was". */
export function describeCounts({ total, delivered, waiting, deadLettered, discarded }: CopyCounts): string {
  if (total === 0) return "wanted by no subscription";
  const were = (count: number, what: string): string[] =>
    count > 0 ? [`${formatCount(count)} ${count === 1 ? "was" : "were"} ${what}`] : [];
  const rest = [
    ...were(deadLettered, "dead-lettered"),
    ...(waiting > 0 ? [`${formatCount(waiting)} still ${waiting === 1 ? "waits" : "wait"}`] : []),
    ...were(discarded, "discarded"),
  ];
  const all = counted(total, "subscription");
  if (rest.length === 0) return `delivered to ${total > 1 ? "all " : ""}${all}`;
  return `delivered to ${formatCount(delivered)} of ${all}: ${joined(rest)}`;
}

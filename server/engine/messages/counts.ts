import type { Delivery } from "./delivery.ts";
import { isWaiting, LANE, RANKS } from "./delivery.ts";

/** Kept in step with the deliveries by `tally`, so that nothing ever counts rows. */
export interface Counts {
  depth: number;
  bytes: number;
  /** Messages that wait only for their turn, by priority. */
  waiting: number[];
  /** Ready deliveries on each side. */
  ready: [number, number];
  /** Messages, not shadows, on the lane's side. */
  withLane: number;
  scheduled: number;
  deferred: number;
  awaitingCommand: number;
  /** Leased by a reader, or in transit over a channel. */
  leased: number;
  /** Leased messages that a retrieving trigger is to have if their reader gives them back. */
  leasedUnseen: number;
  /** Those of the leased that a reader took behind an earlier member of their group. */
  following: number;
  stuck: number;
  unmatched: number;
  /** Parked deliveries, by endpoint id. The object is replaced, never changed in place. */
  parked: Readonly<Record<number, number>>;
  /**
   * On a topic: all parked copies. There can be thousands of subscriptions, so their counts are in the table `backlog`.
   */
  parkedCopies: number;
}

export function emptyCounts(): Counts {
  return {
    depth: 0,
    bytes: 0,
    waiting: Array.from({ length: RANKS }, () => 0),
    ready: [0, 0],
    withLane: 0,
    scheduled: 0,
    deferred: 0,
    awaitingCommand: 0,
    leased: 0,
    leasedUnseen: 0,
    following: 0,
    stuck: 0,
    unmatched: 0,
    parked: {},
    parkedCopies: 0,
  };
}

/** Adds (+1) or takes away (-1) one delivery. */
export function tally(counts: Counts, delivery: Delivery, sign: 1 | -1): void {
  const { state, side, data } = delivery;
  if (state === "ready") counts.ready[side] += sign;
  else if (state === "parked" && data.subscription !== undefined) counts.parkedCopies += sign;
  else if (state === "parked") {
    const { [delivery.parkedOn]: count = 0, ...others } = counts.parked;
    counts.parked = count + sign === 0 ? others : { ...others, [delivery.parkedOn]: count + sign };
  } else if (state !== "blocked") counts[state === "inTransit" ? "leased" : state] += sign;
  if (data.shadow) return;
  if (data.follows) counts.following += sign;
  counts.depth += sign;
  counts.bytes += sign * delivery.size;
  if (side === LANE) counts.withLane += sign;
  else if (data.unmatched) counts.unmatched += sign;
  else if (state === "leased") counts.leasedUnseen += sign;
  if (isWaiting(delivery)) counts.waiting[delivery.priority] = (counts.waiting[delivery.priority] ?? 0) + sign;
}

/** How many of a subscription's copies must wait, or a change in that number. Ready copies are not counted. */
export interface Backlog {
  waiting: number;
  /** Those of them that wait for the webhook to have room. */
  parked: number;
}

/** Adds or takes away one delivery, in the backlogs by subscription. */
export function tallyBacklog(backlogs: Map<number, Backlog>, { state, data }: Delivery, sign: 1 | -1): void {
  if (data.subscription === undefined || state === "ready") return;
  const backlog = backlogs.get(data.subscription) ?? { waiting: 0, parked: 0 };
  backlog.waiting += sign;
  if (state === "parked") backlog.parked += sign;
  if (backlog.waiting === 0 && backlog.parked === 0) backlogs.delete(data.subscription);
  else backlogs.set(data.subscription, backlog);
}

export function hasParked({ parked, parkedCopies }: Pick<Counts, "parked" | "parkedCopies">): boolean {
  for (const _ in parked) return true;
  return parkedCopies > 0;
}

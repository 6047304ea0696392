import type { Watch } from "../../catalog/watch.ts";
import type { Counts } from "./counts.ts";
import { emptyCounts, hasParked } from "./counts.ts";
import type { Cursors } from "./cursors.ts";
import { nextTurn } from "./cursors.ts";
import { LANE, RANK_SPAN, READERS } from "./delivery.ts";

/** Counters that only rise. A rate is the difference between two readings. */
export interface Totals {
  arrived: number;
  arrivedBytes: number;
  /** Bytes of the messages that were first put here. */
  storedBytes: number;
  consumed: number;
  /** From arrival to consumption, summed. */
  consumedMs: number;
  failedAttempts: number;
  deadLettered: number;
}

/** The settings that the deliveries are arranged for. */
interface Adopted extends Pick<Watch, "fingerprint" | "retrieving" | "serialized"> {
  fifo: boolean;
  /** Set while the messages that waited through a change of triggers are being looked at again. */
  review: Review | null;
}

export interface Review {
  /** Random, so that a step of an earlier review is never taken for one of this. */
  id: number;
  /** The sequence numbers that are left: those after `after`, up to and including `upTo`. */
  after: number;
  upTo: number;
}

interface LaneState {
  /** Rises when the lane gets a new holder, which fences off the old one. */
  epoch: number;
  holder: { process: number; jobId: string; retryCount: number } | null;
  /** If the previous holder was lost: the range of sequence numbers for which it may have begun calls. */
  takeover: { at: number; from: number; to: number } | null;
  /**
   * A new random number with every change to what the lane has claimed. A lane that knows another number has missed
   * a change: someone else made it, its answer was lost, or the database has gone back in time.
   */
  claimsToken: number;
  /** Rises when anyone else changes a delivery that a lane may be working on. */
  outsideChanges: number;
  /** On a serialized queue: the one message that has begun, and whether it is waiting for something. */
  head: number;
  headWaits: boolean;
  /** Set by a feature that has its own kind of lane, while that lane should run. */
  laneWanted: boolean;
}

export interface QueueData extends Counts, Totals, Adopted, LaneState {
  lastSeq: number;
  cursors: [Cursors, Cursors];
  /** No delivery is due before this, but for those that the lane has claimed. */
  deliveriesDueAt: number | null;
  /** Every arrival row from a transaction before this one has been taken in. */
  arrivalsFrom: number;
  /**
   * `waiters` says, by process id, until when receives wait on this queue. It is replaced, never changed in place.
   * `readAt` is when a reader was last here.
   */
  waiters: Readonly<Record<number, number>>;
  readAt: number;
  /** What features keep under the queue's lock, by feature. See `slot.ts`. */
  slots: Readonly<Record<string, { value: unknown; dueAt?: number }>>;
}

/** Only the engine's transitions get this form. */
export interface WritableState extends QueueData {
  tenantId: number;
  id: number;
  revision: number;
}

export type QueueState = { readonly [Field in keyof WritableState]: Readonly<WritableState[Field]> };

const EMPTY: QueueData = {
  ...emptyCounts(),
  ...{ arrived: 0, arrivedBytes: 0, storedBytes: 0, consumed: 0, consumedMs: 0, failedAttempts: 0, deadLettered: 0 },
  ...{ fingerprint: 0, retrieving: false, serialized: false, fifo: false, review: null },
  ...{ epoch: 0, holder: null, claimsToken: 0, outsideChanges: 0, head: 0, headWaits: false, laneWanted: false },
  takeover: null,
  ...{ lastSeq: 0, cursors: [[], []], deliveriesDueAt: null, arrivalsFrom: 0, waiters: {}, readAt: 0, slots: {} },
};

export function stateFrom(tenantId: number, id: number, revision: number, data: Partial<QueueData>): QueueState {
  return { ...EMPTY, ...data, tenantId, id, revision };
}

const FIELDS = Object.entries(EMPTY).map(([name, value]) => ({ name, value, text: JSON.stringify(value) }));

/**
 * The values are in the order of `FIELDS`, since every state begins as a copy of `EMPTY`. Reading by name is slower.
 */
function valuesOf(state: QueueState): unknown[] {
  return Object.values(state);
}

function textOf(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : `${value}`;
}

/**
 * The state as JSON, without the fields that have their initial values. It must be quick: with many busy queues, a
 * state is written for nearly every message.
 */
export function serialise(state: QueueState): string {
  const values = valuesOf(state);
  let json = "";
  FIELDS.forEach((empty, index) => {
    if (values[index] === empty.value) return;
    const text = textOf(values[index]);
    if (text !== empty.text) json += `${json ? "," : ""}"${empty.name}":${text}`;
  });
  return `{${json}}`;
}

/** Whether both would be stored the same. */
export function isSameState(one: QueueState, other: QueueState): boolean {
  const [ones, others] = [valuesOf(one), valuesOf(other)];
  return FIELDS.every((_, index) => ones[index] === others[index] || textOf(ones[index]) === textOf(others[index]));
}

export function copyOf(state: QueueState): WritableState {
  const { waiting, ready, cursors } = state;
  return { ...state, waiting: waiting.slice(), ready: [ready[0], ready[1]], cursors: [cursors[0], cursors[1]] };
}

/** A number that no other commit will have chosen. */
export function newToken(): number {
  return Math.ceil(Math.random() * 2 ** 30);
}

/** Whether a review has yet to look at some message up to this sequence number. */
export function awaitsReview({ review }: QueueState, seq: number): boolean {
  return review !== null && review.after < Math.min(seq, review.upTo);
}

/** Whether a serialized queue must not begin a message, because an earlier one may yet come to the lane. */
export function awaitsEarlierMessages(state: QueueState): boolean {
  return state.review !== null || (state.retrieving && state.leasedUnseen > 0);
}

/** Whether the lane has, or could claim, a delivery to begin. */
export function hasLaneDeliveries(state: QueueState): boolean {
  if (state.ready[LANE] === 0 || state.headWaits) return false;
  return !state.serialized || state.head !== 0 || !awaitsEarlierMessages(state);
}

export function hasLaneWork(state: QueueState): boolean {
  return state.laneWanted || state.review !== null || hasLaneDeliveries(state);
}

/** Whether a reader must leave this message, since earlier ones are still on their way back from the lane. */
export function isBehindReturning(state: QueueState, seq: number): boolean {
  return !state.retrieving && state.withLane > 0 && awaitsReview(state, seq);
}

/** Whether a receive might find something. */
export function isReadable(state: QueueState): boolean {
  if (state.ready[READERS] === 0 || (state.retrieving && state.unmatched === 0)) return false;
  return !state.review || !isBehindReturning(state, nextTurn(state.cursors[READERS], state.fifo) % RANK_SPAN);
}

/** Deliveries that wait for time or for something outside the queue. */
export function hasResting(state: QueueState): boolean {
  return state.scheduled + state.deferred + state.awaitingCommand > 0 || hasParked(state);
}

/** Whether the queue has no delivery, not even a shadow. Blocked shadows are not counted, but their group's head is. */
export function holdsNothing(state: QueueState): boolean {
  return state.depth + state.ready[LANE] + state.stuck === 0 && !hasResting(state);
}

/** When the queue's next timer is due. */
export function nextDueAt(state: QueueState): number | null {
  let dueAt = state.deliveriesDueAt;
  for (const name in state.slots) {
    const slotDueAt = state.slots[name]?.dueAt;
    if (slotDueAt !== undefined && (dueAt === null || slotDueAt < dueAt)) dueAt = slotDueAt;
  }
  return dueAt;
}

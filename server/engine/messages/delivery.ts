import type { QueueName } from "../../identity/tenants/grants.ts";
import { hexOf } from "./message.ts";

/** Who a delivery waits for. A peek trigger gets a shadow on the lane's side, while the message stays with the readers. */
export const LANE = 0;
export const READERS = 1;
export type Side = typeof LANE | typeof READERS;

/** `blocked` is the highest, so that the index on groups gives a group's head first. */
export const State = {
  ready: 0,
  /** Until a delay ends or a retry is due. */
  timed: 1,
  leased: 2,
  /** Until an endpoint has room. */
  parked: 3,
  /** It failed in a dead-letter queue, and stays until someone retries, redrives or purges it. */
  stuck: 4,
  /** Behind an earlier message of its group. */
  blocked: 5,
} as const;
export type State = (typeof State)[keyof typeof State];

export type DeadLetterReason =
  "retriesExhausted" | "ruleError" | "backout" | "expired" | "unmatched" | "loop" | "undeliverable" | "skipped";

/** How far one matched rule's action has come. */
export interface ActionProgress {
  trigger: number;
  rule: number;
  /** The rule version that matched. 0 asks for the rule to be evaluated again as it now is. */
  version: number;
  /** `rolledBack`: its transaction failed, and the trigger's rules are to run again. */
  status: "pending" | "done" | "failed" | "rolledBack";
  /** How many copies of the message it makes, which share the budget. */
  copies: number;
  /** What it last waited for, so that history says so once. */
  waiting?: string;
  /** Numbers the attempts, and never falls. */
  attempts: number;
  /** Failures that count against the retry policy. A redrive clears them. */
  failures: number;
  retryAt?: number;
  failure?: { reason: DeadLetterReason; detail: string };
  /** A webhook's response, in base64, until it is on the reply queue. */
  reply?: { contentType: string; body: string };
}

export interface DeadLetter {
  reason: DeadLetterReason;
  detail: string;
  queueId: number;
  backoutCount?: number;
  /** What a redrive restores. */
  group: string | null;
  actions?: ActionProgress[];
  firstSeq?: number;
  shadow?: boolean;
  destination?: QueueName;
}

/** What only some deliveries have. */
export interface DeliveryData {
  /** The end of a delay or of the wait for a retry. */
  notBefore?: number;
  expiresAt?: number;
  backoutCount?: number;
  hops?: number;
  /** How many more copies may descend from this one. */
  budget?: number;
  /** The number of the latest lease, which a receipt must match. */
  lease?: number;
  leasedUntil?: number;
  /** Counts the lane's settles, so that one that is repeated after a lost answer is recognised. */
  passes?: number;
  actions?: ActionProgress[];
  /** The sequence number before a redrive, which keeps `webhook-id` the same. */
  firstSeq?: number;
  shadow?: boolean;
  unmatched?: boolean;
  /** The stamp of the triggers that have been offered this message. */
  offered?: number;
  /** It was parked, and its endpoint expects it. */
  resumed?: boolean;
  deadLetter?: DeadLetter;
  /** On a transmission queue: where it is going. */
  destination?: QueueName;
  /** The channel's number for it, committed before it is sent. */
  transfer?: number;
  /** On an initiation queue: the runs of its command that have failed. */
  failedRuns?: number;
  /** Where a traced message's reports go. */
  reportTo?: QueueName;
}

export interface DeliveryKey {
  tenantId: number;
  queueId: number;
  seq: number;
  side: Side;
}

export interface Delivery extends DeliveryKey {
  messageId: string;
  state: State;
  priority: number;
  size: number;
  arrivedAt: number;
  place: number | null;
  group: string | null;
  parkedOn: number | null;
  data: DeliveryData;
}

/** The columns of the table aliased `d`, as a Delivery. */
export const DELIVERY_COLUMNS = `d.tenant_id as "tenantId", d.queue_id as "queueId", d.seq, d.side,
  ${hexOf("d.message_id")} as "messageId", d.state, d.priority, d.size, d.arrived_at as "arrivedAt", d.place,
  d.group_key as "group", d.parked_on as "parkedOn", coalesce(d.data, '{}') as data`;

/** A place is rank × this + sequence number, so that one index gives priority, then arrival. */
export const RANK_SPAN = 2 ** 48;
export const RANKS = 10;

export function placeOf({ priority, seq }: Delivery, order: "priority" | "fifo"): number {
  return (order === "fifo" ? RANKS - 1 : RANKS - 1 - priority) * RANK_SPAN + seq;
}

export function rankOf(place: number): number {
  return Math.floor(place / RANK_SPAN);
}

/** When time alone will change this delivery. */
export function dueAtOf({ state, data }: Delivery): number | null {
  if (state === State.leased) return data.leasedUntil ?? null;
  if (state === State.timed || (state === State.parked && data.notBefore !== undefined)) {
    return Math.min(data.notBefore ?? 0, data.expiresAt ?? Number.POSITIVE_INFINITY);
  }
  return data.expiresAt ?? null;
}

export function hasExpired({ data }: Delivery, now: number): boolean {
  return data.expiresAt !== undefined && data.expiresAt <= now;
}

import type { DeliveryData } from "./delivery-data.ts";
import { awaitsCommand, isRetrieved } from "./delivery-data.ts";
import { hexOf } from "./message.ts";

/**
 * Who a delivery waits for. A peek trigger gets a shadow on the lane's side, while the message stays with the readers.
 */
export const LANE = 0;
export const READERS = 1;
export type Side = typeof LANE | typeof READERS;

/** What a delivery waits for. docs/architecture.md has the diagram. */
export type Status =
  /** It can be taken. The lane may have claimed it, and have calls under way. */
  | { state: "ready" }
  /** Until a delay ends or a retry is due. */
  | { state: "scheduled" }
  /** Behind an earlier message of its group. */
  | { state: "blocked" }
  /** First in its group on this side, while an earlier member has yet to come over from the other side. */
  | { state: "deferred" }
  | { state: "leased"; leasedUntil: number }
  /** Sent in a transfer, so it may have arrived. It can neither expire nor go to a reader. */
  | { state: "inTransit" }
  /** Until the endpoint with this id has room. */
  | { state: "parked"; parkedOn: number }
  /** Until a command's program has exited. */
  | { state: "awaitingCommand" }
  /** It failed in a dead-letter queue, and stays until someone retries, redrives or purges it. */
  | { state: "stuck" };

/** The `state` column. `blocked` is the highest, so that the index on groups gives a group's head first. */
export const STATE_CODES: Record<Status["state"], number> = {
  deferred: -3,
  awaitingCommand: -2,
  inTransit: -1,
  ready: 0,
  scheduled: 1,
  leased: 2,
  parked: 3,
  stuck: 4,
  blocked: 5,
};

export interface DeliveryKey {
  readonly tenantId: number;
  readonly queueId: number;
  readonly seq: number;
  readonly side: Side;
}

interface Facts extends DeliveryKey {
  messageId: string;
  priority: number;
  size: number;
  arrivedAt: number;
  group: string | null;
  data: Readonly<DeliveryData>;
}

/** A message while it waits in a queue. */
export type Delivery = Readonly<Facts & Status>;

const STATE_NAME = `case d.state ${Object.entries(STATE_CODES)
  .map(([name, code]) => `when ${code} then '${name}'`)
  .join(" ")} end`;

/** The columns of the table aliased `d`, as a Delivery. */
export const DELIVERY_COLUMNS = `d.tenant_id as "tenantId", d.queue_id as "queueId", d.seq, d.side,
  ${hexOf("d.message_id")} as "messageId", ${STATE_NAME} as state, d.priority, d.size, d.arrived_at as "arrivedAt",
  d.group_key as "group", d.parked_on as "parkedOn", d.due_at as "leasedUntil", coalesce(d.data, '{}') as data`;

/** Stands for an endpoint's id in the `parked_on` column, whose index then finds the deferred deliveries too. */
export const DEFERRED_MARK = 0;

/** A place is rank × this + sequence number, so that one index gives priority, then arrival. */
export const RANK_SPAN = 2 ** 48;
export const RANKS = 10;

export function placeOf({ priority, seq }: Delivery): number {
  return (RANKS - 1 - priority) * RANK_SPAN + seq;
}

/**
 * When the delivery expires. It no longer does once its retrieving triggers have finished. Nor does it while it waits
 * for a command, whose own time to live decides, or once a publication has begun to be copied, since the copies' times
 * decide.
 */
function expiryOf({ data }: Delivery): number {
  if (data.expiresAt === undefined || data.copying || awaitsCommand(data) || isRetrieved(data))
    return Number.POSITIVE_INFINITY;
  return data.expiresAt;
}

export function hasExpired(delivery: Delivery, now: number): boolean {
  return expiryOf(delivery) <= now;
}

/** The end of its delay, or of its wait for a retry. */
export function waitsUntil({ data }: Delivery): number | undefined {
  return data.notBefore ?? data.retryAt;
}

/**
 * A delivery's state when its lease ends. A follower is blocked again, and the commit sees whether it is now the head.
 */
export function afterLease(data: DeliveryData, waits: boolean): Status & Pick<Delivery, "data"> {
  if (!data.follows) return { state: waits ? "scheduled" : "ready", data };
  return { state: "blocked", data: { ...data, follows: undefined } };
}

/** A claimed delivery is stored as ready, or as blocked if an earlier member of its group has since changed sides. */
export function mayBeClaimed({ side, state }: Delivery): boolean {
  return side === LANE && (state === "ready" || state === "blocked");
}

/** Whether the lane has set it aside: for a retry, an endpoint or a command. */
export function isResting({ state, data }: Delivery): boolean {
  return state === "parked" || state === "awaitingCommand" || (state === "scheduled" && data.retryAt !== undefined);
}

/** When time alone will change this delivery. */
export function dueAtOf(delivery: Delivery): number | null {
  const { state } = delivery;
  if (state === "leased") return delivery.leasedUntil;
  if (state === "inTransit") return null;
  const wakes = state === "scheduled" || state === "parked" || state === "awaitingCommand";
  // A blocked delivery stays blocked when its delay ends, but it then counts as waiting, so it needs a timer too.
  const delay = state === "blocked" && delivery.side === READERS ? delivery.data.notBefore : undefined;
  const dueAt = Math.min(expiryOf(delivery), (wakes ? waitsUntil(delivery) : delay) ?? Number.POSITIVE_INFINITY);
  return Number.isFinite(dueAt) ? dueAt : null;
}

/** Whether it counts towards triggering: nothing but its turn keeps it from being taken. */
export function isWaiting({ state, data }: Delivery): boolean {
  return (
    (state === "ready" || state === "blocked" || state === "deferred") && data.notBefore === undefined && !data.shadow
  );
}

/** A control character, so that no sender's group, such as "12 High Street", is taken for that of a copy. */
const AFTER_ID = "\u001f";

/** Each subscription keeps its own order, so a group's copies form one group for each. */
export function groupOfCopy(subscriptionId: number, group: string | null): string | null {
  return group && `${subscriptionId}${AFTER_ID}${group}`;
}

/** The group that the sender gave. */
export function ownGroupOf({ group, data }: Pick<Delivery, "group" | "data">): string | null {
  return group && data.subscription !== undefined ? group.slice(group.indexOf(AFTER_ID) + 1) : group;
}

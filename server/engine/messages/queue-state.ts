import { type Delivery, LANE, RANK_SPAN, RANKS, State } from "./delivery.ts";

/** Kept in step with the deliveries by `tally`, so that nothing ever counts rows. */
export interface Counts {
  depth: number;
  bytes: number;
  /** Messages that are ready or only behind their group, by priority. */
  waiting: number[];
  /** Ready deliveries on each side. */
  ready: [number, number];
  /** Messages, not shadows, on the lane's side. */
  withLane: number;
  timed: number;
  leased: number;
  stuck: number;
  unmatched: number;
  /** By endpoint id. Replaced, never changed in place. */
  parked: Readonly<Record<number, number>>;
}

/** They only rise. Rates are their differences. */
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

export interface QueueData extends Counts, Totals {
  lastSeq: number;
  /**
   * For each side, at most one place per rank, ascending: no unclaimed ready delivery of that rank is before it,
   * and a rank that is absent has none. So a claim never walks over the dead index entries of a drained backlog.
   */
  floors: [readonly number[], readonly number[]];
  /** No delivery is due before this. */
  deliveriesDueAt: number | null;
  /** Rises when the lane gets a new owner, which fences off the old one. */
  epoch: number;
  holder: { process: number; jobId: string; retryCount: number } | null;
  /** Rises when anyone else changes a delivery that the queue's lane or channel may hold. */
  disturbed: number;
  /** On a serialized queue: the one message that has begun, and whether it waits for a retry or an endpoint. */
  head: number;
  headWaits: boolean;
  /** The triggers' stamp, and how far the waiting messages have been offered to them; null when all have. */
  stamp: number;
  takenUpTo: number | null;
  /** Until when receives wait here, by process id, and when a reader was last here. Replaced, never changed in place. */
  waiters: Readonly<Record<number, number>>;
  readAt: number;
  /** Set by a feature that has its own kind of lane, while that lane should run. */
  laneWanted: boolean;
  /** What features keep under the queue's lock, by feature. See `slot.ts`. */
  slots: Readonly<Record<string, { value: unknown; dueAt?: number }>>;
}

export interface QueueState extends QueueData {
  tenantId: number;
  id: number;
  revision: number;
}

export function emptyCounts(): Counts {
  const waiting = Array.from({ length: RANKS }, () => 0);
  return {
    depth: 0,
    bytes: 0,
    waiting,
    ready: [0, 0],
    withLane: 0,
    timed: 0,
    leased: 0,
    stuck: 0,
    unmatched: 0,
    parked: {},
  };
}

const EMPTY: QueueData = {
  ...emptyCounts(),
  arrived: 0,
  arrivedBytes: 0,
  storedBytes: 0,
  consumed: 0,
  consumedMs: 0,
  failedAttempts: 0,
  deadLettered: 0,
  lastSeq: 0,
  floors: [[], []],
  deliveriesDueAt: null,
  epoch: 0,
  holder: null,
  disturbed: 0,
  head: 0,
  headWaits: false,
  stamp: 0,
  takenUpTo: null,
  waiters: {},
  readAt: 0,
  laneWanted: false,
  slots: {},
};

export function stateFrom(tenantId: number, id: number, revision: number, data: Partial<QueueData>): QueueState {
  return { ...EMPTY, ...data, tenantId, id, revision };
}

const FIELDS = Object.entries(EMPTY).map(([name, empty]) => ({
  name: name as keyof QueueData,
  empty: JSON.stringify(empty),
}));

/** Without the fields that are as they began. With many busy queues, a state is written for nearly every message. */
export function serialise(state: QueueState): string {
  let json = "";
  for (const { name, empty } of FIELDS) {
    const value = state[name];
    if (value === EMPTY[name]) continue;
    const text = typeof value === "object" ? JSON.stringify(value) : `${value}`;
    if (text !== empty) json += `${json ? "," : ""}"${name}":${text}`;
  }
  return `{${json}}`;
}

export function copyOf(state: QueueState): QueueState {
  const { waiting, ready, floors } = state;
  return { ...state, waiting: waiting.slice(), ready: [ready[0], ready[1]], floors: [floors[0], floors[1]] };
}

/** Adds (+1) or takes away (-1) one delivery. */
export function tally(counts: Counts, delivery: Delivery, sign: 1 | -1): void {
  const { state, side, parkedOn, data } = delivery;
  if (state === State.ready) counts.ready[side] += sign;
  else if (state === State.timed) counts.timed += sign;
  else if (state === State.leased) counts.leased += sign;
  else if (state === State.stuck) counts.stuck += sign;
  else if (parkedOn !== null) {
    const { [parkedOn]: count = 0, ...others } = counts.parked;
    counts.parked = count + sign === 0 ? others : { ...others, [parkedOn]: count + sign };
  }
  if (data.shadow) return;
  counts.depth += sign;
  counts.bytes += sign * delivery.size;
  if (side === LANE) counts.withLane += sign;
  if (data.unmatched) counts.unmatched += sign;
  if ((state === State.ready || state === State.blocked) && data.notBefore === undefined) {
    counts.waiting[delivery.priority] = (counts.waiting[delivery.priority] ?? 0) + sign;
  }
}

/** Floors from which a claim finds every ready delivery. */
export const REWOUND: readonly number[] = Array.from({ length: RANKS }, (_, rank) => rank * RANK_SPAN);

export function hasLaneWork(state: QueueState): boolean {
  return state.laneWanted || (state.ready[LANE] > 0 && state.takenUpTo === null && !state.headWaits);
}

export function hasParked(state: Counts): boolean {
  for (const _ in state.parked) return true;
  return false;
}

/** Not even a shadow. A blocked delivery always has a head that is counted. */
export function holdsNothing(state: Counts): boolean {
  const { depth, ready, timed, stuck } = state;
  return depth + ready[0] + ready[1] + timed + stuck === 0 && !hasParked(state);
}

/** When the queue next needs tending. */
export function nextDueAt(state: QueueState): number | null {
  if (state.takenUpTo !== null) return 0;
  let dueAt = state.deliveriesDueAt;
  for (const name in state.slots) {
    const slotDueAt = state.slots[name]?.dueAt;
    if (slotDueAt !== undefined && (dueAt === null || slotDueAt < dueAt)) dueAt = slotDueAt;
  }
  return dueAt;
}

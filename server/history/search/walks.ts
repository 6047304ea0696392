import type pg from "pg";
import { ALL_CUSTOMERS } from "../../catalog/names.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { DELIVERY_COLUMNS, type Delivery, dueAtOf, placeOf, type Side } from "../../engine/messages/delivery.ts";
import { hexOf } from "../../engine/messages/message.ts";
import { readByIndex } from "./read-by-index.ts";
import {
  ENDING_COLUMNS,
  type Ending,
  endedSighting,
  IS_LAST_STAY,
  type Sighting,
  sightingsOf,
  waitingSighting,
} from "./sighting.ts";

/** Where a walk stands in its index: two numbers, or a message's id. */
export type Position = [number, number] | [string];

/** One entry of the index that a walk reads, with the sightings that it stands for. */
export interface Stop {
  position: Position;
  sightings: Sighting[];
  /** How many entries before it were ruled out in the database. */
  skipped?: number;
  /** The walk has done as much as one page may. */
  endsPage?: boolean;
}

/** Reads one index in order, a part at a time. A read costs the same however far it has come. */
export interface Walk {
  name: string;
  start: Position;
  /** It stops only at messages that may hold the text that is looked for. */
  prefilters?: boolean;
  read(pool: pg.Pool, after: Position, limit: number): Promise<Stop[]>;
}

export const LATEST = Number.MAX_SAFE_INTEGER;

/** `rest` continues the WHERE clause, and sees the position as $3 and $4. */
function deliveryWalk(
  name: string,
  { tenantId, queueId }: QueueKey,
  rest: string,
  positionOf: (delivery: Delivery) => Position,
  keep: (delivery: Delivery) => boolean = () => true,
): Walk {
  const sql = `select ${DELIVERY_COLUMNS} from delivery d where d.tenant_id = $1 and d.queue_id = $2 and ${rest} limit $5`;
  return {
    name,
    start: [0, 0],
    async read(pool, after, limit) {
      const deliveries = await readByIndex<Delivery>(pool, sql, [tenantId, queueId, ...after, limit]);
      return deliveries.map((delivery) => ({
        position: positionOf(delivery),
        sightings: keep(delivery) ? waitingSighting(delivery) : [],
      }));
    },
  };
}

/** The ready messages of one side, in the order in which they will be taken. */
export function byPlace(queue: QueueKey, side: Side): Walk {
  const rest = "d.side = $3::int8 and d.place > $4 order by d.place";
  const walk = deliveryWalk(`place${side}`, queue, rest, (delivery) => [side, placeOf(delivery)]);
  return { ...walk, start: [side, 0] };
}

export function byArrival(queue: QueueKey, lastSeq = LATEST, keep?: (delivery: Delivery) => boolean): Walk {
  const rest = `(d.seq, d.side) > ($3, $4::int8) and d.seq <= ${lastSeq} order by d.seq, d.side`;
  return deliveryWalk("arrival", queue, rest, ({ seq, side }) => [seq, side], keep);
}

export function byArrivalBackwards(queue: QueueKey): Walk {
  const rest = "(d.seq, d.side) < ($3, $4::int8) order by d.seq desc, d.side desc";
  return { ...deliveryWalk("arrival", queue, rest, ({ seq, side }) => [seq, side]), start: [LATEST, 0] };
}

/** The messages that have a timer, such as a delay, a retry or a lease, the soonest first. */
export function byDueTime(queue: QueueKey): Walk {
  const rest = "d.due_at >= $3 and (d.due_at > $3 or d.seq * 2 + d.side > $4) order by d.due_at, d.seq, d.side";
  return deliveryWalk("due", queue, rest, (it) => [dueAtOf(it) as number, it.seq * 2 + it.side]);
}

/** Those that left the queue between two positions, each a time and an event's id. */
export function byEnding({ tenantId, queueId }: QueueKey, start: [number, number], end: [number, number]): Walk {
  const [after, upTo, order] = (end[0] - start[0] || end[1] - start[1]) >= 0 ? [">", "<=", "asc"] : ["<", ">=", "desc"];
  const sql = `
    select ${ENDING_COLUMNS}, ${IS_LAST_STAY} as last from event e
    where e.tenant_id = $1 and e.queue_id = $2 and e.ended and (e.at, e.id) ${after} ($3, $4) and (e.at, e.id) ${upTo} ($5, $6)
    order by e.at ${order}, e.id ${order} limit $7`;
  return {
    name: "ending",
    start,
    async read(pool, position, limit) {
      const values = [tenantId, queueId, ...position, ...end, limit];
      const endings = await readByIndex<Ending & { last: boolean }>(pool, sql, values);
      return endings.map((it) => ({ position: [it.at, it.id], sightings: it.last ? [endedSighting(it)] : [] }));
    },
  };
}

/** A walk over sightings that have been read already. */
export function byList(sightings: Sighting[]): Walk {
  const stops = sightings.map((sighting, index): Stop => ({ position: [index + 1, 0], sightings: [sighting] }));
  return {
    name: "list",
    start: [0, 0],
    read: async (_pool, [after], limit) => stops.slice(after as number).slice(0, limit),
  };
}

export interface MessageKeys {
  id?: string;
  correlationId?: string;
  group?: string;
  label?: string;
}

/** The most selective first. */
const KEY_COLUMNS = { id: "id", correlationId: "correlation_id", group: "group_key", label: "label" } as const;

export function keyOfSearch(keys: MessageKeys): { column: string; value: string } | undefined {
  for (const [field, column] of Object.entries(KEY_COLUMNS)) {
    const value = keys[field as keyof MessageKeys];
    if (value !== undefined) return { column, value };
  }
}

export const LAST_ID = "f".repeat(32);

/** A message's id begins with when it was put. */
export function timeOfId(id: string): number {
  return Number.parseInt(id.slice(0, 12), 16);
}

/** The ids of the tenant's messages that have the most selective of these keys, the newest first. */
export async function messageIdsBefore(
  pool: pg.Pool,
  tenantId: number,
  keys: MessageKeys,
  before: string,
  limit: number,
): Promise<string[]> {
  const key = keyOfSearch(keys);
  // The key is compared as a range and not with =, so that it stays in the ORDER BY. Otherwise the planner might choose
  // the primary key over the key's own index.
  const order = key && key.column !== "id" ? `m.${key.column} desc, ` : "";
  const having = key && `and m.${key.column} >= $4 and m.${key.column} <= $4`;
  const earlier = key && order ? `(m.${key.column}, m.id) < ($4, $2)` : "m.id < $2";
  const rows = await readByIndex<{ id: string }>(
    pool,
    `select ${hexOf("m.id")} as id from message m where m.tenant_id = $1 and ${earlier} ${having ?? ""}
     order by ${order} m.id desc limit $3`,
    [tenantId, before, limit, ...(key ? [key.value] : [])],
  );
  return rows.map(({ id }) => id);
}

/** All of a tenant's messages, or those with a key, wherever they are. */
export function byMessage(tenantId: number, keys: MessageKeys, before = LAST_ID, subscriptions?: number[]): Walk {
  return {
    name: "message",
    start: [before],
    async read(pool, [after], limit) {
      const ids = await messageIdsBefore(pool, tenantId, keys, after as string, limit);
      const sightings = await sightingsOf(pool, tenantId, ids, subscriptions);
      return ids.map((id) => ({ position: [id], sightings: sightings.get(id) ?? [] }));
    },
  };
}

/** How many messages one page looks through for a customer's. */
const SCANNED_FOR_CUSTOMER = 10_000;

/**
 * The messages that are for a customer or for all, the newest first. No index holds them, so the database filters a
 * slice of all messages.
 */
export function byCustomer(
  tenantId: number,
  customer: number | string,
  before: string,
  subscriptions?: number[],
): Walk {
  const sql = `
    select ${hexOf("id")} as id, n::int from (
      select id, properties, row_number() over (order by id desc) as n from (
        select id, properties from message where tenant_id = $1 and id < $2 order by id desc limit ${SCANNED_FOR_CUSTOMER}) slice
    ) m where n = ${SCANNED_FOR_CUSTOMER} or properties->>'customer' in ($3, '${ALL_CUSTOMERS}') order by n limit $4`;
  return {
    name: "message",
    start: [before],
    async read(pool, [after], limit) {
      const rows = await readByIndex<{ id: string; n: number }>(pool, sql, [tenantId, after, customer, limit]);
      const sightings = await sightingsOf(
        pool,
        tenantId,
        rows.map(({ id }) => id),
        subscriptions,
      );
      return rows.map(({ id, n }, index) => ({
        position: [id],
        sightings: sightings.get(id) ?? [],
        skipped: n - (rows[index - 1]?.n ?? 0) - 1,
        endsPage: n === SCANNED_FOR_CUSTOMER,
      }));
    },
  };
}

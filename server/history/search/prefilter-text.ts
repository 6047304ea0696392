import type pg from "pg";
import type { Catalog } from "../../catalog/catalog.ts";
import { hexOf } from "../../engine/messages/message.ts";
import { OneAtATime, OneAtATimeEach } from "../../platform/one-at-a-time.ts";
import { readByIndex } from "./read-by-index.ts";
import { sightingsOf } from "./sighting.ts";
import { mayHoldText, patternsOf } from "./text-pattern.ts";
import type { Stop, Walk } from "./walks.ts";

/** What one request has PostgreSQL look through: about 0.2 s of work. No index is kept, so a put pays nothing. */
const SLICE = { rows: 10_000, bytes: 16 * 2 ** 20 };
/** The limit on bytes for each read of one queue's messages, of which a request makes four at most. */
const STRIDE_BYTES = SLICE.bytes / 4;

/** A text that is looked for, with the messages that were put with it as their idempotency key. */
export interface Wanted {
  text: string;
  keyed: string[];
}

/** The primary key begins with the queue, so this steps from each queue that has keys to the next. */
const KEYED = `
  with recursive queues(id) as (
    select min(queue_id) from idempotency_key where tenant_id = $1
    union all
    select (select min(queue_id) from idempotency_key where tenant_id = $1 and queue_id > q.id) from queues q where q.id is not null
  )
  select ${hexOf("k.message_id")} as id from queues q,
    lateral (select message_id from idempotency_key where tenant_id = $1 and queue_id = q.id and key = $2 limit 1) k`;

export async function wantedOf(pool: pg.Pool, tenantId: number, text?: string): Promise<Wanted | undefined> {
  if (text === undefined) return undefined;
  const rows = await readByIndex<{ id: string }>(pool, KEYED, [tenantId, text.trim()]);
  return { text, keyed: rows.map(({ id }) => id) };
}

/** Of the message `m`. $2 is the keyed ids, and $3 to $6 the patterns. */
const MAY_HOLD = `(m.id = any($2::uuid[]) or ${mayHoldText(3)})`;

const SIZE = "octet_length(m.body) + octet_length(m.properties::text)";

/** Each tenant waits in a line of its own for the one line of the process, so tenants take turns. */
const tenantLines = new OneAtATimeEach<Catalog>();
const processLine = new OneAtATime();

/** However many searches are asked for, they take one connection, and one core of the database. */
function prefilter<Row extends object>(
  pool: pg.Pool,
  catalog: Catalog,
  { text, keyed }: Wanted,
  sql: string,
  values: unknown[],
): Promise<Row[]> {
  const all = [catalog.tenantId, keyed, ...patternsOf(text), ...values];
  return tenantLines.run(catalog, () => processLine.run(() => readByIndex<Row>(pool, sql, all)));
}

const AMONG = `
  select ${hexOf("m.id")} as id from (
    select m.*, sum(${SIZE}) over (rows unbounded preceding) as bytes
    from unnest($7::uuid[]) k(id), lateral (select * from message where tenant_id = $1 and id = k.id limit 1) m
  ) m where case when m.bytes > ${STRIDE_BYTES} then true else ${MAY_HOLD} end`;

/** Those of these messages that may hold the text, which includes any that there was no time to look at. */
export async function prefilterAmong(
  pool: pg.Pool,
  catalog: Catalog,
  wanted: Wanted,
  ids: string[],
): Promise<string[]> {
  const rows = ids.length > 0 ? await prefilter<{ id: string }>(pool, catalog, wanted, AMONG, [ids]) : [];
  return rows.map(({ id }) => id);
}

/**
 * $11 is null, or the only queues that count. That is tested here and not afterwards, or the cursor would stop at
 * messages of other queues, and so tell that they hold the text.
 */
const IS_VISIBLE = `($11::int[] is null
  or (select true from delivery d where d.message_id = m.id and d.queue_id + 0 = any($11) limit 1) is not null
  or (select true from event e where e.tenant_id = $1 and e.message_id = m.id and e.queue_id + 0 = any($11) limit 1) is not null)`;

/** The messages before $7 that may hold the text, up to $10 of them, and the one at which $8 rows or $9 bytes are spent. */
const NEXT_SLICE = `
  select ${hexOf("m.id")} as id, m.rows, m.bytes, m.final from (
    select m.*, row_number() over newest as rows, (sum(${SIZE}) over newest)::int8 as bytes, lead(m.id) over newest is null as final
    from message m where m.tenant_id = $1 and m.id < $7
    window newest as (order by m.id desc rows unbounded preceding) order by m.id desc limit $8
  ) m
  where case when m.final or m.rows = $8 or m.bytes >= $9 then true when ${MAY_HOLD} then ${IS_VISIBLE} else false end
  limit $10`;

/** All of a tenant's messages, the newest first, stopping only at those that may hold the text. Make one for each page. */
export function byText(
  catalog: Catalog,
  wanted: Wanted,
  queueIds: number[] | null,
  before: string,
  subscriptions?: number[],
): Walk {
  const left = { ...SLICE };
  return {
    name: "message",
    start: [before],
    prefilters: true,
    async read(pool, [after], limit) {
      // The last read used up the page's rows or bytes on the oldest message, so nothing is left to read.
      if (left.rows <= 0 || left.bytes <= 0) return [];
      type Row = typeof SLICE & { id: string; final: boolean };
      const values = [after, left.rows, left.bytes, limit, queueIds];
      const all = await prefilter<Row>(pool, catalog, wanted, NEXT_SLICE, values);
      const spent = all.findIndex(({ rows, bytes }) => rows === left.rows || bytes >= left.bytes);
      const rows = spent < 0 ? all : all.slice(0, spent + 1);
      left.rows -= rows.at(-1)?.rows ?? 0;
      left.bytes -= rows.at(-1)?.bytes ?? 0;
      const ids = rows.map(({ id }) => id);
      const sightings = await sightingsOf(pool, catalog.tenantId, ids, subscriptions);
      return rows.map(
        (row, index): Stop => ({
          position: [row.id],
          sightings: sightings.get(row.id) ?? [],
          skipped: row.rows - (rows[index - 1]?.rows ?? 0) - 1,
          endsPage: index === spent && !row.final,
        }),
      );
    },
  };
}

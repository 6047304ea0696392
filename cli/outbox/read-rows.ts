import { type Database, idArray, literal } from "./database.ts";
import type { Snapshot } from "./find-work.ts";
import { messageColumns, ROW_BYTES } from "./message-of.ts";
import { DESTINATION, GROUP, PLACE } from "./table.sql.ts";

/** The most that a batch put takes. */
export const MOST_ROWS = 1000;
/** A batch ends with the row that brings it to this size. */
const BATCH_BYTES = 2 * 2 ** 20;
/** Above the largest body with all its options. A larger row is refused without being read. */
export const LARGEST_ROW_BYTES = 5 * 2 ** 20;

export interface Row extends Record<string, unknown> {
  id: number;
  /** Changes whenever the row does. */
  version: string;
  bytes: number;
  transactionId: number;
  /** No transaction from this one on has ended. */
  horizon: number;
  /** Set if the row bears a stamp. */
  batchNumber: number | null;
  /** It is set aside, or must wait for an earlier row of its group. */
  blocked: boolean;
  queue: string | null;
  topic: string | null;
  manager: string | null;
}

export interface Reading {
  destination: string;
  /** Every row that `snapshot` shows below this id is held, or is in `underWay`. */
  from: number;
  snapshot: Snapshot;
  underWay: number[];
  limit: number;
}

export interface Page {
  /** To be put, in order. */
  rows: Row[];
  /** Where the next reading begins. Infinity if no row is left. */
  next: number;
  /** It ends before a row that is too new, so the next reading needs a later snapshot. */
  cut: boolean;
}

function selectRows({ destination, from, underWay, limit }: Reading): string {
  const firstOfGroup = (condition: string): string => `(
    select id from signalbox_outbox where ${condition} and ${GROUP} = g.key order by ${PLACE} limit 1)`;
  return `
    with under_way as materialized (select unnest(${idArray(underWay)}) as id),
    candidates as (
      select *, xmin::text as version, ${GROUP} as key, ${ROW_BYTES} as bytes from signalbox_outbox
      where ${DESTINATION} = ${literal(destination)} and ${PLACE} >= ${from} and id not in (select id from under_way)
      order by ${PLACE} limit ${limit}),
    holds as materialized (
      select key, ${firstOfGroup("error is not null")} as first_set_aside,
        ${firstOfGroup("held and id not in (select id from under_way)")} as first_held
      from (select distinct key from candidates where key is not null) g),
    judged as (
      select c.*, sum(bytes) over (order by id rows unbounded preceding) - bytes as before,
        (error is not null or first_set_aside < id or first_held < ${from}) is true as blocked
      from candidates c left join holds using (key))
    select id::float8, version, bytes, blocked, batch_number::float8 as "batchNumber", queue, topic, manager,
      transaction_id::float8 as "transactionId", (select pg_snapshot_xmax(pg_current_snapshot())::text::float8) as horizon,
      ${messageColumns(`not blocked and bytes <= ${LARGEST_ROW_BYTES}`)}
    from judged where before < ${BATCH_BYTES} order by judged.id`;
}

/**
 * A destination's next rows. Those that are blocked are marked as held, and passed. A held row goes on blocking its
 * group after the cause is gone, until a reading comes back for it.
 */
export async function readRows(database: Database, reading: Reading): Promise<Page> {
  const found = await database.runPinned<Row>(`set local enable_nestloop = off; ${selectRows(reading)}`);
  // A row that is newer than the snapshot may follow one of its group that has committed below `from` meanwhile.
  // A transaction beyond the horizon is one of another server's, from which the row was restored.
  const tooNew = found.find((row) => row.transactionId < row.horizon && !reading.snapshot.shows(row.transactionId));
  const known = tooNew ? found.slice(0, found.indexOf(tooNew)) : found;
  const held = known.filter(({ blocked }) => blocked).map(({ id }) => id);
  if (held.length > 0)
    await database.runPinned(`update signalbox_outbox set held = true where id = any(${idArray(held)}) and not held`);

  const full = found.length === reading.limit || found.reduce((sum, { bytes }) => sum + bytes, 0) >= BATCH_BYTES;
  const next = tooNew?.id ?? (full ? (found.at(-1) as Row).id + 1 : Infinity);
  return { rows: known.filter(({ blocked }) => !blocked), next, cut: tooNew !== undefined };
}

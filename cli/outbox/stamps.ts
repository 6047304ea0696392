import { createHash, randomUUID } from "node:crypto";
import type { OutboxBatch } from "../../server/engine/outbox/decide-batch.ts";
import { type Database, idArray, literal } from "./database.ts";
import { IDENTITY } from "./find-work.ts";
import type { Row } from "./read-rows.ts";
import { DESTINATION } from "./table.sql.ts";

/** A stamp that has not been renewed for this long is taken over. That is safe even if its relay is only slow. */
const LEASE_SECONDS = 3;
export const RENEW_MS = 1000;

/**
 * A lock that is held until the transaction ends. A stamp's number is its transaction's id, and the lock makes stamps
 * commit in that order.
 */
const LOCK = "select pg_advisory_xact_lock(hashtext('signalbox_outbox'), 'signalbox_outbox'::regclass::oid::int);";
const AS_STAMP = `batch || jsonb_build_object('number', batch_number, 'row', id)`;

export interface Stamp extends OutboxBatch {
  /** The id of the row that bears it. */
  row: number;
}

/** What is noted on the rows of a batch that was not put. */
export interface Note {
  error?: string;
  waitingFor?: string;
}

function bearing({ row, batchId }: Stamp): string {
  return `id = ${row} and batch->>'batchId' = ${literal(batchId)}`;
}

/**
 * Before a batch is sent, its first row is stamped with the ids of all its rows, a stream and a number. The stamp goes
 * only once Signalbox has said what became of the batch. Until then the stream is not used again, and no other relay
 * begins a batch for that destination. Stamps are all that relays know of each other.
 */
export class Stamps {
  readonly #database: Database;
  readonly #identity: string;
  /** Leads the names of streams, so that a copy of the database never shares one with the original. */
  #prefix: string;
  /** No stamp has a lower number. It spares each search the stamps that are gone and not yet vacuumed. */
  #lowest = 0;

  constructor(database: Database, identity: string) {
    this.#database = database;
    this.#identity = identity;
    this.#prefix = createHash("sha256").update(identity).digest("hex").slice(0, 32);
  }

  /** For a database that has gone back in time, whose numbers may be behind those that Signalbox has seen. */
  useNewStreams(): void {
    this.#prefix = randomUUID();
  }

  /** Makes sure that the next search finds a stamp that was met on a row. One from a backup can have any number. */
  include(number: number): void {
    this.#lowest = Math.min(this.#lowest, number);
  }

  async find(destination: string): Promise<(Stamp & { abandoned: boolean })[]> {
    const [found] = await this.#database.runPinned<{ lowest: number; stamps: (Stamp & { abandoned: boolean })[] }>(`
      ${LOCK}
      select least(min(batch_number), pg_current_xact_id()::text::bigint)::float8 as lowest, coalesce(
        jsonb_agg(${AS_STAMP} || jsonb_build_object('abandoned',
          abs(extract(epoch from clock_timestamp() - batch_renewed_at)) > ${LEASE_SECONDS}))
        filter (where ${literal(destination)} in (batch->>'destination', ${DESTINATION})), '[]') as stamps
      from signalbox_outbox where batch_number >= ${this.#lowest}`);
    this.#lowest = found?.lowest ?? 0;
    return found?.stamps ?? [];
  }

  /** Gives nothing if a row has changed since it was read, the first is locked, or the destination has a stamp other than `own`. */
  async add(destination: string, rows: Row[], own: Stamp[]): Promise<Stamp | undefined> {
    const ids = idArray(rows.map(({ id }) => id));
    const [added] = await this.#database.runPinned<{ stamp: Stamp }>(`
      select set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true);
      ${LOCK}
      with stamps as materialized (select batch from signalbox_outbox where batch_number >= ${this.#lowest}),
      free as (
        select ${literal(this.#prefix)} || '-' || n as stream from generate_series(0, (select count(*)::int from stamps)) n
        where ${literal(this.#prefix)} || '-' || n not in (select batch->>'stream' from stamps) order by n limit 1)
      update signalbox_outbox set batch_number = pg_current_xact_id()::text::bigint, batch_rows = ${ids},
        batch_renewed_at = clock_timestamp(), batch = jsonb_build_object(
          'stream', (select stream from free), 'batchId', '${randomUUID()}', 'destination', ${literal(destination)})
      where id = (select id from signalbox_outbox where id = ${rows[0]?.id} for update skip locked)
        and ${IDENTITY} = ${literal(this.#identity)}
        and not exists(select from stamps where batch->>'destination' = ${literal(destination)}
          and batch->>'batchId' <> all(array[${own.map(({ batchId }) => literal(batchId))}]::text[]))
        and (select string_agg(xmin::text, ',' order by id) from signalbox_outbox where id = any(${ids}))
          = '${rows.map(({ version }) => version)}'
      returning ${AS_STAMP} as stamp`);
    return added?.stamp;
  }

  async renew(stamp: Stamp): Promise<void> {
    await this.#database.runPinned(
      `update signalbox_outbox set batch_renewed_at = clock_timestamp() where ${bearing(stamp)}`,
    );
  }

  /** If a crash undoes this, the stamp is back too. So it need not wait for the disk. */
  async deleteRows(stamp: Stamp): Promise<void> {
    await this.#database.runPinned(`
      set local synchronous_commit = off;
      delete from signalbox_outbox
      where id = any((select batch_rows from signalbox_outbox where ${bearing(stamp)} for update)::bigint[])`);
  }

  /** Frees the rows for another batch, or with an error sets them aside. Gives how many, or 0 if the stamp was gone. */
  async remove(stamp: Stamp, { error, waitingFor }: Note = {}): Promise<number> {
    const first = `id = ${stamp.row}`;
    const rows = await this.#database.runPinned<{ count: number }>(`
      with stamped as materialized (select batch_rows as ids from signalbox_outbox where ${bearing(stamp)} for update)
      update signalbox_outbox set batch = null, batch_number = null, batch_rows = null, batch_renewed_at = null,
        waiting_for = ${waitingFor ? literal(waitingFor) : "null"} ${error ? `, error = ${literal(error)}, held = true` : ""}
      where ${error ? "id = any((select ids from stamped)::bigint[])" : `${first} and exists(select from stamped)`}
      returning (select cardinality(ids) from stamped) as count`);
    return rows[0]?.count ?? 0;
  }
}

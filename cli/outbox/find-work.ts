import { type Database, idArray } from "./database.ts";
import { BEHIND_SET_ASIDE, DESTINATION, GROUP, PLACE } from "./table.sql.ts";

/**
 * Ids are not in the order of commits, so new rows are found by their transactions: those that one snapshot of the
 * database does not show, and the next does. No such search passes over rows that were deleted and are not yet vacuumed.
 */

/** Differs between a database and any copy of it, and so also changes when PostgreSQL restarts. */
export const IDENTITY = `concat_ws(' ', extract(epoch from pg_postmaster_start_time()), current_database(), 'signalbox_outbox'::regclass::oid)`;

/** Which transactions had ended at one moment. */
export class Snapshot {
  readonly text: string;
  /** No transaction from this one on had ended. */
  readonly next: number;
  readonly running: number[];

  constructor(text: string) {
    const [, next, running] = text.split(":");
    this.text = text;
    this.next = Number(next);
    this.running = running ? running.split(",").map(Number) : [];
  }

  shows(transactionId: number): boolean {
    return transactionId < this.next && !this.running.includes(transactionId);
  }
}

export interface Work {
  identity: string;
  snapshot: Snapshot;
  /** Each destination that has rows, with the lowest of their ids. */
  firstRows: [destination: string, id: number][];
}

type Found = Omit<Work, "snapshot"> & { snapshot: string };

const NOW = `${IDENTITY} as identity, pg_current_snapshot()::text as snapshot`;

async function find(database: Database, firstRows: string): Promise<Work> {
  const [found] = (await database.runPinned<Found>(`
    select ${NOW}, (select coalesce(json_agg(json_build_array(destination, id)), '[]') from (${firstRows}) f) as "firstRows"`)) as [
    Found,
  ];
  return { ...found, snapshot: new Snapshot(found.snapshot) };
}

/** The rows that were committed since `last`. While no transaction ends, the table is not even opened. */
export async function findNewRows(database: Database, last: Work): Promise<Work> {
  const [now] = await database.run<Found>(`select ${NOW}`);
  if (now?.snapshot === last.snapshot.text && now.identity === last.identity) return { ...last, firstRows: [] };
  const { next, running } = last.snapshot;
  const rows = `select ${DESTINATION} as destination, id from signalbox_outbox where transaction_id`;
  return find(
    database,
    `select destination, min(id) as id from (
       ${rows} >= ${next} and transaction_id < pg_snapshot_xmax(pg_current_snapshot())::text::bigint
       union all ${rows} = any(${idArray(running)})) fresh group by destination`,
  );
}

/** All rows that can go, however old: also those that someone has put right, or that came from a backup. */
export function findAllRows(database: Database): Promise<Work> {
  const firstAfter = (destination: string): string => `
    select destination, id from (
      select ${DESTINATION} as destination, ${GROUP} as key, ${PLACE} as id, held, error from signalbox_outbox) r
    where r.destination > ${destination} and (not r.held or r.error is null and not ${BEHIND_SET_ASIDE})
    order by r.destination, r.id limit 1`;
  return find(
    database,
    `with recursive firsts as ((${firstAfter("''")}) union all select n.* from firsts f, lateral (${firstAfter("f.destination")}) n)
     select * from firsts`,
  );
}

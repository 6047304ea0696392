import type { Database } from "./database.ts";
import { CREATE_TABLE } from "./table.sql.ts";

/** Fails unless the table is there, and is ours. */
export async function requireTable(database: Database): Promise<void> {
  await database.run("select transaction_id, batch_rows, body_bytes from signalbox_outbox limit 0");
}

/** Gives whether it made the table. One that exists is not even locked, so the application never waits for this. */
export async function install(database: Database): Promise<boolean> {
  const [found] = await database.run<{ exists: boolean }>(
    "select to_regclass('signalbox_outbox') is not null as exists",
  );
  if (found?.exists) await requireTable(database);
  // Two that run at once would both find no table.
  else await database.run(`select pg_advisory_xact_lock(hashtext('signalbox_outbox')); ${CREATE_TABLE}`);
  return !found?.exists;
}

import pg from "pg";
import { startPrivatePostgres } from "../../cli/private-postgres/start-private-postgres.ts";
import type { Store } from "./pipeline.ts";

/** Every pipeline on PostgreSQL gets a cluster of its own, with the settings that Signalbox ships. */
export async function startPostgres(
  resources: AsyncDisposableStack,
  folder: string,
  settings?: Record<string, number>,
): Promise<Store> {
  const postgres = await startPrivatePostgres({ dataDirectory: folder, settings });
  resources.defer(() => postgres.stop());

  const client = new pg.Client(postgres.url);
  await client.connect();
  const { rows } = await client
    .query("select current_setting('server_version') as version, pg_read_file('postmaster.pid') as lock")
    .finally(() => client.end());
  const pid = Number.parseInt(rows[0].lock, 10);
  return { url: postgres.url, pid, version: `PostgreSQL ${rows[0].version}` };
}

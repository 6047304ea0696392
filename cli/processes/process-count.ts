import { availableParallelism, totalmem } from "node:os";
import { withConnection } from "../../server/platform/with-connection.ts";

/** Two pools of ten, and one that listens to the other processes. */
const CONNECTIONS_PER_PROCESS = 21;
/** Enough for a process that holds as many large bodies and answers as it may. */
const BYTES_PER_PROCESS = 2 ** 30;
/** Beyond this the database is usually the limit, so more must be asked for. */
const MOST_BY_DEFAULT = 8;

export interface Capacity {
  cores: number;
  memoryBytes: number;
  /** How many connections PostgreSQL allows our role in our database. */
  connections: number;
}

export async function measureCapacity(databaseUrl: string): Promise<Capacity> {
  const { rows } = await withConnection(databaseUrl, (client) =>
    client.query<{ connections: number }>(`
      select least(
        current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
        (select nullif(rolconnlimit, -1) from pg_roles where rolname = session_user),
        (select nullif(datconnlimit, -1) from pg_database where datname = current_database())) as connections`),
  );
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return { cores: availableParallelism(), memoryBytes, connections: rows[0]?.connections ?? 0 };
}

/**
 * By default half of the cores are left to PostgreSQL and to worker threads, and half of the connections to other
 * machines and to a new version that starts beside this one.
 */
export function chooseProcessCount(asked: number | undefined, { cores, memoryBytes, connections }: Capacity): number {
  const fitting = Math.max(1, Math.floor(connections / CONNECTIONS_PER_PROCESS));
  if (asked === undefined)
    return Math.max(1, Math.floor(Math.min(cores / 2, fitting / 2, memoryBytes / BYTES_PER_PROCESS, MOST_BY_DEFAULT)));
  if (asked <= fitting) return asked;
  throw new Error(
    `${asked} processes need up to ${asked * CONNECTIONS_PER_PROCESS} database connections, and PostgreSQL allows ${connections}. Use --processes ${fitting}, or raise its limit (max_connections).`,
  );
}

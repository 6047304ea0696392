import { Connection } from "../../../common/postgres/connection.ts";

/** A busy pooler can hand out the expected sessions by chance, but hardly this often in a row. */
const ROUNDS = 5;

async function backendOf(connection: Connection): Promise<number | undefined> {
  return (await connection.query<{ pid: number }>("select pg_backend_pid() as pid")).rows[0]?.pid;
}

/**
 * Whether a pooler lends this connection's session to others between transactions. It changes nothing in the session,
 * since another program might be given it next.
 */
export async function sharesSessions(connection: Connection, url: string): Promise<boolean> {
  const own = await backendOf(connection);
  // The server tells its process id at login. A pooler makes one up.
  if (own === Reflect.get(connection, "processID")) return false;
  const other = await new Connection({ url, name: "signalbox", query_timeout: 10_000 }).connect();
  try {
    // A pooler gives out either the session that was used last or the next in turn. The two tests catch one kind each.
    for (let round = 0; round < ROUNDS; round++)
      if ((await backendOf(other)) === own || (await backendOf(connection)) !== own) return true;
    return false;
  } finally {
    await other.end();
  }
}

import { Connection } from "../../common/postgres/connection.ts";
import { prepareSession } from "./postgres/session.ts";
import { sharesSessions } from "./postgres/shares-sessions.ts";

const OLDEST_MAJOR = 15;

export async function majorVersion(connection: Connection): Promise<number> {
  const { rows } = await connection.query<{ server_version_num: string }>("show server_version_num");
  return Math.floor(Number(rows[0]?.server_version_num) / 10_000);
}

/** One connection, for work that is done before a process has its pools. A server that cannot work is refused here. */
export async function withConnection<T>(url: string, work: (connection: Connection) => Promise<T>): Promise<T> {
  const connection = await new Connection({ url, name: "signalbox" }).connect();
  try {
    if (await sharesSessions(connection, url)) {
      throw new Error(
        "DATABASE_URL leads to a pooler in transaction or statement mode, where LISTEN, locks and prepared statements fail. Use session mode, or connect directly.",
      );
    }
    const major = await majorVersion(connection);
    if (major < OLDEST_MAJOR) throw new Error(`Signalbox needs PostgreSQL ${OLDEST_MAJOR} or later, not ${major}.`);
    await prepareSession(connection);
    return await work(connection);
  } finally {
    await connection.end();
  }
}

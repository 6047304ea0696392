import pg from "pg";

/** One connection, for work that is done before a process has its pools. */
export async function withConnection<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  client.on("error", () => undefined);
  try {
    await client.connect();
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot reach the database at ${client.host}:${client.port}: ${message || code}.`);
  }
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

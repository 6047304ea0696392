import type pg from "pg";

/** A queue table's statistics are always stale, and a plan that sorts would read a whole backlog for one page. */
const BEGIN = `begin read only; ${["seqscan", "bitmapscan", "hashjoin", "mergejoin", "sort"]
  .map((method) => `set local enable_${method} = off`)
  .join("; ")}`;

/** Runs a statement that is written for one index, without taking a connection from the commit's pool. */
export async function readByIndex<Row extends object>(pool: pg.Pool, text: string, values: unknown[]): Promise<Row[]> {
  const client = await pool.connect();
  try {
    await client.query(BEGIN);
    const { rows } = await client.query<Row>(text, values);
    await client.query("commit");
    client.release();
    return rows;
  } catch (error) {
    client.release(true);
    throw error;
  }
}

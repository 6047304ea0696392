import type pg from "pg";
import { ONLY_INDEXES } from "../platform/database.ts";

const BEGIN = ["begin read only", ...ONLY_INDEXES.map((setting) => `set local ${setting}`)].join("; ");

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

import type pg from "pg";
import { ONLY_INDEXES } from "../../platform/database.ts";
import { inTransaction } from "../../platform/in-transaction.ts";

const BEGIN = ["begin read only", ...ONLY_INDEXES.map((setting) => `set local ${setting}`)].join("; ");

/** Runs a statement that is written for one index, without taking a connection from the commit's pool. */
export function readByIndex<Row extends object>(pool: pg.Pool, text: string, values: unknown[]): Promise<Row[]> {
  return inTransaction(pool, BEGIN, async (client) => (await client.query<Row>(text, values)).rows);
}

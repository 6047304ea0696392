import type { World } from "./world.ts";

/** Every row of every table, pg-boss's too, as a line that begins with the table's name. Bytes are read as text. */
export async function everyRow({ services: { pool } }: World): Promise<string> {
  const { rows: tables } = await pool.query<{ name: string }>(
    "select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname !~ '^(pg_|information_schema)'",
  );
  const { rows } = await pool.query<{ text: string }>(
    tables.map(({ name }) => `select '${name} ' || t::text as text from ${name} t`).join(" union all "),
  );
  const asText = (_bytes: string, hex: string): string => Buffer.from(hex, "hex").toString();
  return rows.map(({ text }) => text.replace(/\\x([0-9a-f]+)/g, asText)).join("\n");
}

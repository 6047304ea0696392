import type pg from "pg";

/** Every row that a tenant has, as text, by table. Tables in which it has none are left out. */
export async function tenantRows(pool: pg.Pool, tenantId: number): Promise<Record<string, string[]>> {
  const { rows: tables } = await pool.query<{ name: string }>(
    "select quote_ident(table_name) as name from information_schema.columns where table_schema = current_schema() and column_name = 'tenant_id'",
  );
  const selects = tables.map(
    ({ name }) => `select '${name}' as name, t::text as row from ${name} t where tenant_id = $1`,
  );
  const { rows } = await pool.query<{ name: string; texts: string[] }>(
    `select name, array_agg(row order by row) as texts from (${selects.join(" union all ")}) owned group by name`,
    [tenantId],
  );
  return Object.fromEntries(rows.map(({ name, texts }) => [name, texts]));
}

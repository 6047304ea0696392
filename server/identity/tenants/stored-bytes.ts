import { type Queryable, rowsOf, type Statement } from "../../platform/database.ts";

const readStoredBytes: Statement = {
  name: "stored-bytes",
  text: `
    select greatest(0, coalesce((select sum((data->>'storedBytes')::int8) from queue_state where tenant_id = t.id), 0)
      - t.freed_bytes)::int8 as bytes
    from tenant t where t.id = $1`,
};

/** The bytes of every body that the tenant still has, waiting or retained. It reads one row for each queue. */
export async function storedBytes(database: Queryable, tenantId: number): Promise<number> {
  return (await rowsOf<{ bytes: number }>(database, readStoredBytes, [tenantId]))[0]?.bytes ?? 0;
}

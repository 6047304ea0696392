import type { Platform } from "../../platform/platform.ts";

/**
 * An outbox uses a few streams, and new ones after each restart of its database. This is room for thousands of those.
 */
export const MOST_MARKS = 100_000;

/** Marks do not expire. A tenant that has too many loses those that were used longest ago. */
export async function forgetSurplusMarks({ pool }: Platform): Promise<void> {
  await pool.query(
    `delete from outbox_mark where ctid = any(array(
       select surplus.ctid from (select tenant_id from outbox_mark group by tenant_id having count(*) > $1) crowded, lateral (
         select ctid from outbox_mark m where m.tenant_id = crowded.tenant_id order by used_at desc offset $1) surplus))`,
    [MOST_MARKS],
  );
}

import { type Entry, keyOf } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Actor } from "../../identity/tenants/scope.ts";

/** The audit entry of an object's creation, or of an edit. An endpoint's header values are not in it. */
export interface RecordedChange {
  id: string;
  at: Date;
  actor: Actor;
  /** Null for the creation. */
  before: object | null;
  after: object;
  secretsChanged: boolean;
}

/**
 * $1 tenant, $2 subject, $3 kind, $4 the highest id, $5 limit. It stops at the latest creation, since what lies before
 * that is of a deleted object of the same name. Entries that changed nothing, as when triggering is armed, are left out.
 */
export const changesOfObject = `
  with created as (
    select * from audit_entry where tenant_id = $1 and subject = $2 and action = $3::text || '.created'
    order by id desc limit 1
  ), updated as (
    select * from audit_entry where tenant_id = $1 and subject = $2 and action = $3::text || '.updated'
      and id <= $4::int8 and id > coalesce((select id from created), 0) and before <> after
    order by id desc limit $5
  )
  select id::text, at, actor, before, after - 'secretsChanged' as after, after ? 'secretsChanged' as "secretsChanged"
  from (select * from updated union all select * from created where id <= $4::int8) e
  order by e.id desc limit $5`;

const HIGHEST_ID = `${2n ** 63n - 1n}`;

/** Newest first, beginning at the id `from`. */
export async function readChanges(
  { services, scope }: Caller,
  { kind, name, manager }: Entry,
  from: string | null | undefined,
  limit: number,
): Promise<RecordedChange[]> {
  const values = [scope.tenantId, keyOf(kind, name, manager), kind, from ?? HIGHEST_ID, limit];
  return (await services.pool.query<RecordedChange>(changesOfObject, values)).rows;
}

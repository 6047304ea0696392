import type { Statement } from "../platform/database.ts";
import type { Catalog } from "./catalog.ts";

/** Differs after a restart, a failover or a restore. Only then can a settings version come to mean something else. */
export const SERVER_START = "(extract(epoch from pg_postmaster_start_time()) * 1000)::int8";

/** The values of `loadCatalog`, for what this catalog lacks. */
export function valuesFor({ tenantId, tenant }: Catalog): number[] {
  return [tenantId, tenant.version, tenant.serverStart];
}

/**
 * One statement, so that the version and the definitions come from one snapshot. It gives what has changed `since` the
 * version held, or everything if that version may be from a past that the database no longer has.
 */
export const loadCatalog: Statement = {
  name: "load-catalog",
  text: `
    select t.name, t.settings_version as version, t.suspended, t.quotas, t.networks, since,
      ${SERVER_START}::float8 as "serverStart",
      t.settings_version < $2::int as "wentBack",
      array(select id from token where tenant_id = t.id and t.settings_version > since) as "tokenIds",
      case when since >= 0 and (select version from forgotten where tenant_id = t.id) > since
        then (select json_agg(id) from definition where tenant_id = t.id) end as "remainingIds",
      (select coalesce(json_agg(d order by d.id), '[]') from (
        select id, tenant_id as "tenantId", kind, manager, name, settings, sealed, revision, deleted,
          created_version as "createdVersion", (extract(epoch from updated_at) * 1000)::int8 as "updatedAt"
        from definition where tenant_id = t.id and version > since
      ) d) as changed
    from tenant t,
      lateral (select case when ${SERVER_START} = $3::int8 and t.settings_version >= $2::int then $2::int else -1 end as since) held
    where t.id = $1 and not t.deleting`,
};

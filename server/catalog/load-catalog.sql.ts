import type { Statement } from "../platform/database.ts";

/** One statement, so that the version and the definitions come from one snapshot. $2 is the version already held. */
export const loadCatalog: Statement = {
  name: "load-catalog",
  text: `
    select t.name, t.settings_version as version, t.suspended, t.quotas,
      array(select id from token where tenant_id = t.id and t.settings_version > $2) as "tokenIds",
      case when $2 >= 0 and (select version from forgotten where tenant_id = t.id) > $2
        then (select json_agg(id) from definition where tenant_id = t.id) end as "remainingIds",
      (select coalesce(json_agg(d order by d.id), '[]') from (
        select id, tenant_id as "tenantId", kind, manager, name, settings, sealed, revision, deleted,
          created_version as "createdVersion", (extract(epoch from updated_at) * 1000)::int8 as "updatedAt"
        from definition where tenant_id = t.id and version > $2
      ) d) as changed
    from tenant t where t.id = $1 and not t.deleting`,
};

/** $1 tenant, $2 settings version, $3 time, $4 the entries as JSON, $5 author. */
export const saveDefinitions = `
  with saved as (
    insert into definition as d
      (tenant_id, kind, manager, name, settings, sealed, deleted, revision, version, created_version, updated_at)
    select $1::int, kind, manager, name, settings, sealed, deleted, 1, $2::int, created, $3::timestamptz
    from json_to_recordset($4::json) as e(kind text, manager text, name text, settings json, sealed text, deleted bool, created int)
    on conflict (tenant_id, kind, manager, name) do update set
      settings = excluded.settings, sealed = excluded.sealed, deleted = excluded.deleted,
      revision = d.revision + (not excluded.deleted)::int, version = excluded.version, updated_at = excluded.updated_at,
      checked_to = null, named_by = null,
      created_version = case when d.deleted then excluded.created_version else d.created_version end
    returning id, kind, settings, revision, deleted
  )
  insert into rule_version (tenant_id, rule_id, version, settings, author, created_at)
  select $1::int, id, revision, settings, $5::text, $3::timestamptz from saved where kind = 'rule' and not deleted`;

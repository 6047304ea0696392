/** $1 tenant, $2 settings version, $3 time, $4 the entries as JSON, $5 author. */
export const saveDefinitions = `
  with saved as (
    insert into definition as d
      (tenant_id, kind, manager, name, settings, sealed, deleted, revision, version, created_version, updated_at, created_at)
    select $1::int, kind, manager, name, settings, sealed, deleted, 1, $2::int, created, $3::timestamptz, $3::timestamptz
    from json_to_recordset($4::json) as e(kind text, manager text, name text, settings json, sealed text, deleted bool, created int)
    on conflict (tenant_id, kind, manager, name) do update set
      settings = excluded.settings, sealed = excluded.sealed, deleted = excluded.deleted,
      revision = d.revision + (not excluded.deleted)::int, version = excluded.version, updated_at = excluded.updated_at,
      checked_to = null, named_by = null,
      created_version = case when d.deleted then excluded.created_version else d.created_version end,
      created_at = case when d.deleted then excluded.created_at else d.created_at end
    returning id, kind, settings, revision, deleted
  )
  insert into rule_version (tenant_id, rule_id, version, settings, author, created_at)
  select $1::int, id, revision, settings, $5::text, $3::timestamptz from saved where kind = 'rule' and not deleted`;

/**
 * An object that is made again takes over the id of the deleted one, and so its history and what still waits for it.
 * A customer or a subscription must not, since it may be somebody else's. So the deleted ones among the objects $3 of
 * the tenant $1 give up their names, at the settings version $2.
 */
export const retireNames = `
  update definition set name = name || ' #' || id, version = $2::int where deleted and id = any(array(
    select (select id from definition d where (d.tenant_id, d.kind, d.manager, d.name) = ($1::int, e.kind, e.manager, e.name))
    from json_to_recordset($3::json) as e(kind text, manager text, name text)))`;

import type { Statement } from "../../platform/database.ts";

const DELIVERY_COLUMNS =
  "tenant_id, queue_id, seq, side, message_id, state, priority, size, arrived_at, place, group_key, due_at, parked_on, data";
const DELIVERY_TYPES = "int4 int4 int8 int4 uuid int4 int4 int4 int8 int8 text int8 int4 text";
const DELIVERY_VALUES = DELIVERY_COLUMNS.replace("data", "data::json");

/** Each part names its array parameters' types, and reads them as `rows`. */
const parts = {
  states: {
    types: "int4 int4 int4 int8 bool bool text",
    sql: (rows: string): string => `
      update queue_state s set revision = s.revision + 1, depth = n.depth, due_at = n.due_at,
        lane_work = n.lane_work, parked = n.parked, data = n.data::json
      from ${rows} n(tenant_id, id, depth, due_at, lane_work, parked, data),
        lateral (select ctid from queue_state f where f.tenant_id = n.tenant_id and f.id = n.id limit 1) found
      where s.ctid = found.ctid and (select holds from guard)`,
  },
  messages: {
    types: "int4 uuid text text text text bytea",
    sql: (rows: string): string => `
      insert into message (tenant_id, id, label, correlation_id, group_key, properties, body)
      select tenant_id, id, label, correlation_id, group_key, properties::json, body
      from ${rows} n(tenant_id, id, label, correlation_id, group_key, properties, body) where (select holds from guard)`,
  },
  inserted: {
    types: DELIVERY_TYPES,
    sql: (rows: string): string => `
      insert into delivery (${DELIVERY_COLUMNS})
      select ${DELIVERY_VALUES} from ${rows} n(${DELIVERY_COLUMNS}) where (select holds from guard)`,
  },
  // An upsert, because it finds its rows by the primary key whatever the planner believes of the table.
  updated: {
    types: DELIVERY_TYPES,
    sql: (rows: string): string => `
      insert into delivery (${DELIVERY_COLUMNS})
      select ${DELIVERY_VALUES} from ${rows} n(${DELIVERY_COLUMNS}) where (select holds from guard)
      on conflict (tenant_id, queue_id, seq, side) do update set state = excluded.state, place = excluded.place,
        group_key = excluded.group_key, due_at = excluded.due_at, parked_on = excluded.parked_on, data = excluded.data`,
  },
  removed: {
    types: "int4 int4 int8 int4",
    sql: (rows: string): string => `
      delete from delivery where (select holds from guard) and ctid = any(array(
        select (select ctid from delivery d where (d.tenant_id, d.queue_id, d.seq, d.side) = (n.tenant_id, n.queue_id, n.seq, n.side))
        from ${rows} n(tenant_id, queue_id, seq, side)))`,
  },
  events: {
    types: "int4 uuid int4 int8 bool text",
    sql: (rows: string): string => `
      insert into event (tenant_id, message_id, queue_id, at, ended, data)
      select tenant_id, message_id, queue_id, at, ended, data::json
      from ${rows} n(tenant_id, message_id, queue_id, at, ended, data) where (select holds from guard)`,
  },
  keys: {
    types: "int4 int4 text uuid text int8",
    sql: (rows: string): string => `
      insert into idempotency_key (tenant_id, queue_id, key, message_id, digest, expires_at)
      select * from ${rows} n where (select holds from guard)
      on conflict (tenant_id, queue_id, key) do update
        set message_id = excluded.message_id, digest = excluded.digest, expires_at = excluded.expires_at`,
  },
};

export type Part = keyof typeof parts;

/**
 * The guard takes $1 to $5: the queues with the revisions that the plan saw, and the tenants with their versions.
 * Arrays are unnested in a select list, which streams them. In FROM, each would first be copied to a store of its own.
 * With `single`, each part has one row, given as plain values, which cost less to set up than arrays.
 */
function compose(names: Part[], single: boolean): string {
  let parameter = 0;
  const column = (type: string): string => (single ? `$${++parameter}::${type}` : `unnest($${++parameter}::${type}[])`);
  const rows = (types: string): string => `(select ${types.split(" ").map(column).join(", ")})`;
  const [queues, tenants] = [rows("int4 int4 int8"), rows("int4 int4")];
  const writes = names.map((name) => `, ${name} as (${parts[name].sql(rows(parts[name].types))})`);
  return `
    with stale as materialized (
      select array(
        select id from ${queues} q(tenant_id, id, revision)
        where revision is distinct from (
          select revision from queue_state s where s.tenant_id = q.tenant_id and s.id = q.id
          ${names.length > 0 ? "for no key update skip locked" : ""})
      ) as queues, array(
        select id from ${tenants} t(id, version)
        where version is distinct from (select settings_version from tenant where tenant.id = t.id)
      ) as tenants
    ), guard as (select queues = '{}' and tenants = '{}' as holds from stale)
    ${writes.join("")}
    select queues, tenants from stale where not (select holds from guard)`;
}

const composed = new Map<string, Statement>();

/**
 * The whole commit as one statement, and so one round trip. It writes nothing unless the guard holds, and never waits
 * for a lock. It has only the parts that are needed, since PostgreSQL opens a table and its indexes for each.
 */
export function writeStatement(names: Part[], single: boolean): Statement {
  const key = `${single} ${names}`;
  let statement = composed.get(key);
  if (!statement) {
    statement = { name: `write-${composed.size}`, text: compose(names, single) };
    composed.set(key, statement);
  }
  return statement;
}

import { SERVER_START } from "../../catalog/load-catalog.sql.ts";
import type { Statement } from "../../platform/database.ts";

const DELIVERY_COLUMNS =
  "tenant_id, queue_id, seq, side, message_id, state, priority, size, arrived_at, place, group_key, due_at, parked_on, subscription_id, data";
const DELIVERY_TYPES = "int4 int4 int8 int4 uuid int4 int4 int4 int8 int8 text int8 int4 int4 text";
const DELIVERY_VALUES = DELIVERY_COLUMNS.replace("data", "data::json");

/**
 * With more puts than this in arrival rows, the lane's holder is behind or gone, so new puts go to the queue's state.
 */
const MOST_ARRIVALS_WAITING = 5000;

/** Each part names its array parameters' types, and reads them as `rows`. Some only add to the guard. */
const parts = {
  queues: { types: "int4 int4 text int8 int8" },
  tenants: { types: "int4 int4 int8" },
  guessedNew: { types: "int4 int4 text int8" },
  arrivals: {
    types: "int4 int4 int4 int4 int8 int4 int4 text",
    sql: (rows: string): string => `
      insert into arrival (tenant_id, queue_id, xact, count, bytes, puts)
      select tenant_id, id, pg_current_xact_id()::text::int8, count, bytes, puts::json
      from ${rows} n(tenant_id, id, revision, holder, deepest, count, bytes, puts) where (select holds from guard)`,
  },
  states: {
    types: "text int8 int4 int8 bool bool int4 int8 text",
    sql: (rows: string): string => `
      update queue_state s set revision = n.revision, depth = n.depth, due_at = n.due_at, lane_work = n.lane_work,
        parked = n.parked, holder = n.holder, arrivals_from = n.arrivals_from, data = n.data::json
      from ${rows} n(address, revision, depth, due_at, lane_work, parked, holder, arrivals_from, data)
      where s.ctid = n.address::tid and (select holds from guard)
      returning json_build_array(s.id, s.ctid) as address`,
  },
  takenIn: {
    types: "int4 int4 int8",
    sql: (rows: string): string => `
      delete from arrival where (select holds from guard) and ctid = any(array(
        select (select ctid from arrival a where (a.tenant_id, a.queue_id, a.xact) = (n.tenant_id, n.queue_id, n.xact))
        from ${rows} n(tenant_id, queue_id, xact)))`,
  },
  messages: {
    types: "int4 uuid uuid text text text text bytea",
    sql: (rows: string): string => `
      insert into message (tenant_id, id, root_id, label, correlation_id, group_key, properties, body)
      select tenant_id, id, root_id, label, correlation_id, group_key, properties::json, body
      from ${rows} n(tenant_id, id, root_id, label, correlation_id, group_key, properties, body) where (select holds from guard)`,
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
        group_key = excluded.group_key, due_at = excluded.due_at, parked_on = excluded.parked_on,
        subscription_id = excluded.subscription_id, data = excluded.data`,
  },
  removed: {
    types: "int4 int4 int8 int4",
    sql: (rows: string): string => `
      delete from delivery where (select holds from guard) and ctid = any(array(
        select (select ctid from delivery d where (d.tenant_id, d.queue_id, d.seq, d.side) = (n.tenant_id, n.queue_id, n.seq, n.side))
        from ${rows} n(tenant_id, queue_id, seq, side)))`,
  },
  backlogs: {
    types: "int4 int4 int4 int4 int4",
    sql: (rows: string): string => `
      insert into backlog as b (subscription_id, tenant_id, queue_id, waiting, parked)
      select * from ${rows} n where (select holds from guard)
      on conflict (subscription_id) do update set waiting = b.waiting + excluded.waiting, parked = b.parked + excluded.parked`,
  },
  events: {
    types: "int4 uuid int4 int8 bool int4 text",
    sql: (rows: string): string => `
      insert into event (tenant_id, message_id, queue_id, at, ended, recipient_id, data)
      select tenant_id, message_id, queue_id, at, ended, recipient_id, data::json
      from ${rows} n(tenant_id, message_id, queue_id, at, ended, recipient_id, data) where (select holds from guard)`,
  },
  // Processes that write arrival rows check no common revision, so only the primary key keeps a key from being used
  // twice. Replacing a key that is still in use sets `message_id` to null, which fails the whole statement.
  keys: {
    types: "int4 int4 text uuid text int8 int8 int4 int8",
    sql: (rows: string): string => `
      insert into idempotency_key as old
        (tenant_id, queue_id, key, message_id, digest, used_at, expires_at, queue_version, seq)
      select * from ${rows} n where (select holds from guard)
      on conflict (tenant_id, queue_id, key) do update set
        message_id = case when old.expires_at <= excluded.used_at
          or old.queue_version <> excluded.queue_version then excluded.message_id end,
        digest = excluded.digest, used_at = excluded.used_at, expires_at = excluded.expires_at,
        queue_version = excluded.queue_version, seq = excluded.seq`,
  },
  // Like the keys, this fails the statement with a null, unless the mark's number rises.
  marks: {
    types: "int4 text int8 text bool int8",
    sql: (rows: string): string => `
      insert into outbox_mark as old (tenant_id, stream, number, batch_id, put, used_at)
      select * from ${rows} n where (select holds from guard) order by 1, 2
      on conflict (tenant_id, stream) do update set number = case when old.number < excluded.number then excluded.number end,
        batch_id = excluded.batch_id, put = excluded.put, used_at = excluded.used_at`,
  },
  // Like the keys, this fails the statement with a null, unless the row still has the revision that the plan read.
  schedules: {
    types: "int4 int4 int8 int8 int8 int8 text text",
    sql: (rows: string): string => `
      insert into schedule_state as old (id, tenant_id, revision, next_at, due_at, done_at, failure, runs)
      select id, tenant_id, revision, next_at, due_at, done_at, failure::json, runs::json
      from ${rows} n(id, tenant_id, revision, next_at, due_at, done_at, failure, runs) where (select holds from guard) order by id
      on conflict (id) do update set revision = case when old.revision + 1 = excluded.revision then excluded.revision end,
        next_at = excluded.next_at, due_at = excluded.due_at, done_at = excluded.done_at,
        failure = excluded.failure, runs = excluded.runs`,
  },
} satisfies Record<string, { types: string; sql?: (rows: string) => string }>;

export type Part = keyof typeof parts;

/** The guard. Each check gives the ids that fail it, out of the rows of one part. See `Stale`. */
const checks: Record<string, { part: Part; sql: (rows: string, lock: string) => string }> = {
  queues: {
    part: "queues",
    sql: (rows, lock) => `
      select id from ${rows} q(tenant_id, id, address, revision) where revision is distinct from (
        select revision from queue_state s where s.ctid = q.address::tid and s.id + 0 = q.id ${lock})`,
  },
  tenants: {
    part: "tenants",
    sql: (rows) => `
      select id from ${rows} t(id, version, server_start)
      where server_start <> ${SERVER_START} or version is distinct from (select settings_version from tenant where tenant.id = t.id)`,
  },
  withArrivals: {
    part: "queues",
    sql: (rows) => `
      select id from ${rows} q(tenant_id, id, address, revision, arrivals_from) where (
        select true from arrival a where a.tenant_id = q.tenant_id and a.queue_id = q.id and a.xact >= q.arrivals_from limit 1)`,
  },
  withRepeats: {
    part: "guessedNew",
    sql: (rows) => `
      select queue_id from ${rows} n(tenant_id, queue_id, key, now) where (
        select expires_at > n.now from idempotency_key i
        where i.tenant_id = n.tenant_id and i.queue_id = n.queue_id and i.key = n.key)`,
  },
  // The lock on the definition makes a deletion of the queue wait, and so see these messages. An `arrivals_from` beyond
  // every transaction id comes from another cluster's backup, and would hide the new row, so the row is refused.
  refusedArrivals: {
    part: "arrivals",
    sql: (rows) => `
      select id from ${rows} n(tenant_id, id, revision, holder, deepest) where (
        select s.holder = n.holder and s.depth + waiting.count <= n.deepest and waiting.count <= ${MOST_ARRIVALS_WAITING}
          and s.arrivals_from <= pg_snapshot_xmax(pg_current_snapshot())::text::int8
          and (select d.revision = n.revision and not d.deleted from definition d where d.id = n.id for share skip locked)
        from queue_state s, lateral (
          select coalesce(sum(a.count), 0) as count from arrival a
          where a.tenant_id = s.tenant_id and a.queue_id = s.id and a.xact >= s.arrivals_from) waiting
        where s.tenant_id = n.tenant_id and s.id = n.id) is not true`,
  },
};

/**
 * Arrays are unnested in a select list, which streams them. In FROM, each would first be copied to a store of its own.
 * With `single`, each part has one row, given as plain values, which cost less to set up than arrays.
 */
function compose(names: Part[], single: boolean): string {
  let parameter = 0;
  const column = (type: string): string => (single ? `$${++parameter}::${type}` : `unnest($${++parameter}::${type}[])`);
  const rows = new Map(names.map((name) => [name, `(select ${parts[name].types.split(" ").map(column).join(", ")})`]));
  const writes = [...rows].flatMap(([name, own]) => {
    const part = parts[name];
    return "sql" in part ? `, "${name}" as (${part.sql(own)})` : [];
  });
  const lock = writes.length > 0 ? "for no key update skip locked" : "";
  const failing = Object.entries(checks).map(([name, { part, sql }]) => {
    const own = rows.get(part);
    return `${own ? `array(${sql(own, lock)})` : "'{}'::int[]"} as "${name}"`;
  });
  const holds = Object.keys(checks).map((name) => `"${name}" = '{}'`);
  const addresses = rows.has("states") ? "array(select address from states)" : "'[]'::json";
  return `
    with stale as materialized (select 'stale' as kind, ${failing.join(", ")}),
      guard as (select ${holds.join(" and ")} as holds from stale)
    ${writes.join("")}
    select case when (select holds from guard) then json_build_object('kind', 'written', 'addresses', ${addresses})
      else (select to_json(stale) from stale) end as answer`;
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

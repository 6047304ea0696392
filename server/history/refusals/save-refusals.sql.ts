import { lockSpace } from "../../platform/postgres/schema.ts";
import { HOUR_MS, KEPT_MS, NO_OBJECT, TENANT_LIMITS } from "./refused.ts";

/** Processes take turns for each tenant. It gives no row for a tenant that is being deleted. */
export const LOCK = `
  select pg_advisory_xact_lock(${lockSpace("refusals")}, id) from tenant where id = $1 and not deleting`;

const ofLatest = (column: string): string =>
  `${column} = case when excluded.last_at >= t.last_at then excluded.${column} else t.${column} end`;

/** A write that is repeated, because its answer was lost, has the same `last_id` and adds nothing. */
export const ADD_COUNTS = `
  insert into refusal_tally as t (tenant_id, object_id, code, hours, last_id, last_at, sender_id, cause)
  select $1, "objectId", code, jsonb_build_object(at / ${HOUR_MS}, count), id, at, "senderId", cause
  from json_to_recordset($2) c("objectId" int, code text, count int8, id uuid, at int8, "senderId" text, cause text)
  on conflict (tenant_id, object_id, code) do update set
    hours = (
      select jsonb_object_agg(key, count) from (
        select key, sum(value::int8) as count
        from (select * from jsonb_each(t.hours) union all select * from jsonb_each(excluded.hours)) hour
        where key::int8 >= (excluded.last_at - ${KEPT_MS}) / ${HOUR_MS} group by key) summed),
    accepted_at = case when t.accepted_at > excluded.last_at then t.accepted_at end,
    ${["last_id", "last_at", "sender_id", "cause"].map(ofLatest).join(", ")}
  where t.last_id <> excluded.last_id`;

export const ADD_REQUESTS = `
  insert into refused_request (tenant_id, id, at, kind, sender_type, sender_id, sender_name, address, object_id, queue,
    manager, leads_to, code, cause, label, correlation_id, group_key, size, body_start, sealed, body, coded)
  select $1, r.* from rows from (
    json_to_recordset($2) as (id uuid, at int8, kind text, "senderType" text, "senderId" text, "senderName" text,
      address text, "objectId" int, queue text, manager text, "leadsTo" text, code text, cause text, label text,
      "correlationId" text, "group" text, size int8, "bodyStart" text, sealed text),
    unnest($3::bytea[]), unnest($4::bytea[])) r
  on conflict do nothing`;

const WHOLE_BYTES = "coalesce(octet_length(sealed) + octet_length(body) + coalesce(octet_length(coded), 0), 0)";

export const MEASURE = `
  select count(*) as requests, coalesce(sum(${WHOLE_BYTES}), 0) as "wholeBytes",
    (select count(*) from refusal_tally where tenant_id = $1) as tallies
  from refused_request where tenant_id = $1`;

/** Trimming goes this far below a limit, so that a flood does not cause it at every write. */
const trimmedTo = (limit: number): number => Math.floor(limit * 0.9);

/**
 * Numbers the rows of `rows` so that the senders take turns, within a sender its objects, and so on through `levels`.
 * What comes last is then the oldest of whatever has the most, and one flood cannot push out anything else.
 */
function inTurns(rows: string, levels: string[], newest: string): string {
  const number = (inner: string, depth: number): string => {
    const partition = depth > 0 ? `partition by ${levels.slice(0, depth).join(", ")}` : "";
    const earlier = depth < levels.length ? `turn${depth + 1}, ` : "";
    const numbered = `select *, row_number() over (${partition} order by ${earlier}${newest} desc) as turn${depth} from (${inner}) r`;
    return depth > 0 ? number(numbered, depth - 1) : numbered;
  };
  return number(rows, levels.length);
}

const REQUESTS_IN_TURNS = inTurns(
  `select id, sender_id, object_id, code, address || coalesce(queue, '') as variant, ${WHOLE_BYTES} as bytes
   from refused_request where tenant_id = $1`,
  ["sender_id", "object_id", "code", "variant"],
  "id",
);

/**
 * Brings a tenant back within its limits. A request that is over only the limit on bytes loses its whole body, and
 * keeps its row.
 */
export const TRIM_REQUESTS = `
  with ranked as (
    select id, bytes, turn0 <= ${trimmedTo(TENANT_LIMITS.requests)} as fits,
      sum(bytes) over (order by turn0) <= ${trimmedTo(TENANT_LIMITS.wholeBytes)} as fits_whole
    from (${REQUESTS_IN_TURNS}) r
  ), dropped as (
    delete from refused_request where tenant_id = $1 and id = any(array(select id from ranked where not fits))
  )
  update refused_request set sealed = null, body = null, coded = null
  where tenant_id = $1 and id = any(array(select id from ranked where fits and bytes > 0 and not fits_whole))`;

const TALLIES_IN_TURNS = inTurns(
  `select object_id, code, sender_id, last_id from refusal_tally where tenant_id = $1 and object_id <> ${NO_OBJECT}`,
  ["sender_id", "object_id"],
  "last_id",
);

export const TRIM_TALLIES = `
  delete from refusal_tally where tenant_id = $1 and (object_id, code) in (
    select object_id, code from (${TALLIES_IN_TURNS}) r where turn0 > ${trimmedTo(TENANT_LIMITS.tallies)})`;

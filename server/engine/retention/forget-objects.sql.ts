import { firstBatchOf } from "../../platform/byte-batch.ts";
import type { Statement } from "../../platform/database.ts";
import { hexOf } from "../messages/message.ts";
import { OBJECT_ID_PATTERN } from "./object-ids.ts";

/**
 * How long a deleted object `d` is kept even if nothing names it. An hour outlasts the calls that were under way, whose
 * history is not written yet. A queue is empty when it is deleted, so its own shorter retention can apply. A receiver
 * channel is kept for 30 days: it remembers what it has been sent, which a sender with a batch in doubt needs if the
 * receiver is made again.
 */
const KEPT_SECONDS = `case
  when d.kind = 'channel' and d.settings->>'type' = 'receiver' then 30 * 86400
  else least(3600, greatest(60, coalesce((d.settings->>'retentionSeconds')::int8, 3600))) end`;

/** The deleted objects that can be forgotten at the time $1, unless a search finds a message that still names them. */
const DUE = `
  from definition d, lateral (select (extract(epoch from d.updated_at) + ${KEPT_SECONDS}) * 1000 as at) due
  where d.deleted and due.at <= $1::int8
    and (select true from message m where m.tenant_id = d.tenant_id and m.id = d.named_by) is null
    and (select true from event e where e.tenant_id = d.tenant_id and e.queue_id = d.id and e.ended
      order by e.at desc, e.id desc limit 1) is null
    and (select true from delivery w where w.tenant_id = d.tenant_id and w.queue_id = d.id limit 1) is null
    and (select true from alert_notification n where n.tenant_id = d.tenant_id and n.alert_id = d.id limit 1) is null
    and d.id not in (select queue_id from recovery_job)
    -- Its last messages must have been sampled, or the tenant's totals would lack them.
    and coalesce((select revision from queue_state s where s.tenant_id = d.tenant_id and s.id = d.id), 0)
      = coalesce((select revision from gauge g where g.tenant_id = d.tenant_id and g.subject_id = d.id and d.kind <> 'endpoint'), 0)`;

export const findTenantsWithDeleted: Statement = {
  name: "find-tenants-with-deleted",
  text: `select id from tenant where not deleting and id = any(array(select distinct d.tenant_id ${DUE}))`,
};

/** At most $3 of the tenant $2, the longest deleted first. */
export const findDeleted: Statement = {
  name: "find-deleted",
  text: `
    select d.id, d.kind, d.version, due.at::int8 as "dueAt", coalesce(${hexOf("d.checked_to")}, repeat('0', 32)) as "checkedTo"
    ${DUE} and d.tenant_id = $2 order by d.updated_at limit $3`,
};

/**
 * Reads at most $4 of the tenant $1's messages after $2 and up to $3, with their history and their deliveries. Gives
 * the last that it read, and for each id that they name, the first message that does.
 */
export const findNamed: Statement = {
  name: "find-named",
  text: `
    with next as materialized (
      select m.id, m.properties, coalesce(
        (select sum(pg_column_size(data)) from event e where e.tenant_id = $1 and e.message_id = m.id), 0) as bytes
      from message m where m.tenant_id = $1 and m.id > $2 and m.id <= $3 order by m.id limit $4
    ), batch as materialized (${firstBatchOf("next", "id")}), named as (
      select n.id, min(${hexOf("b.id")}) as message from batch b, lateral (
        select null::int as id, b.properties as data
        union all select queue_id, data from event e where e.tenant_id = $1 and e.message_id = b.id
        union all select recipient_id, null from event e where e.tenant_id = $1 and e.message_id = b.id and recipient_id is not null
        union all select parked_on, data from delivery w where w.message_id = b.id offset 0
      ) stored, lateral (
        select stored.id::text union all select (regexp_matches(stored.data::text, '${OBJECT_ID_PATTERN}', 'g'))[1]
      ) n where n.id is not null group by 1
    )
    select (select max(${hexOf("id")}) from batch) as last, (select coalesce(json_object_agg(id, message), '{}') from named) as named`,
};

/** $2 is JSON. The version shows that an object has not been made again meanwhile. */
export const saveSearch: Statement = {
  name: "save-search",
  text: `
    update definition d set checked_to = s."checkedTo", named_by = s."namedBy"
    from json_to_recordset($2) s(id int, version int, "checkedTo" uuid, "namedBy" uuid)
    where d.id = s.id and d.tenant_id + 0 = $1 and d.version + 0 = s.version`,
};

const OF_GONE = "= any(array(select id from gone))";

/**
 * Deletes the objects $2 of the tenant $1, if they are still at the versions $3, with every row that is kept under
 * their ids. $4 is the settings version that tells caches of the deletion. A tenant's stored bytes are the sum of its
 * queues' `storedBytes` less its `freed_bytes`, so the deleted queues' bytes are taken off `freed_bytes` too.
 */
export const deleteObjects = `
  with gone as (
    delete from definition where tenant_id = $1::int and id = any($2::int[]) and deleted
      and (id, version) in (select * from unnest($2::int[], $3::int[])) returning id
  ), states as (
    delete from queue_state where tenant_id = $1::int and id ${OF_GONE}
    returning (data->>'storedBytes')::int8 as bytes, (data->>'arrived')::int8 as arrived
  ),
  marks as (delete from retention_mark where tenant_id = $1::int and queue_id ${OF_GONE}),
  gauges as (delete from gauge where tenant_id = $1::int and subject_id ${OF_GONE}),
  samples as (delete from sample where tenant_id = $1::int and subject_id ${OF_GONE}),
  endpoints as (delete from endpoint_state where endpoint_id ${OF_GONE}),
  backlogs as (delete from backlog where subscription_id ${OF_GONE}),
  inboxes as (delete from inbox where endpoint_id ${OF_GONE}),
  requests as (delete from inbox_request where tenant_id = $1::int and endpoint_id ${OF_GONE}),
  freed as (update tenant set freed_bytes = freed_bytes - (select coalesce(sum(bytes), 0) from states) where id = $1::int)
  insert into forgotten as f (tenant_id, version, arrived) select $1::int, $4::int, coalesce(sum(arrived), 0) from states
  on conflict (tenant_id) do update set version = excluded.version, arrived = f.arrived + excluded.arrived`;

import { firstBatchOf } from "../../platform/byte-batch.ts";
import type { Statement } from "../../platform/database.ts";
import { hexOf, MESSAGE_SIZE } from "../messages/message.ts";

/**
 * The queues, deleted ones too, with history past its retention at the time $1. A retention counts as at least $2 ms.
 */
export const findExpiring: Statement = {
  name: "find-expiring",
  text: `
    select q.tenant_id as "tenantId", q.id as "queueId", c.ms as "retentionMs", first.at as "firstAt",
      coalesce(r.at, 0) as at, coalesce(r.event_id, 0) as id
    from definition q left join retention_mark r on r.tenant_id = q.tenant_id and r.queue_id = q.id,
      lateral (select greatest((q.settings->>'retentionSeconds')::int8 * 1000, $2) as ms) c, lateral (
        select e.at from event e where e.tenant_id = q.tenant_id and e.queue_id = q.id and e.ended
          and (e.at, e.id) > (coalesce(r.at, 0), coalesce(r.event_id, 0)) order by e.at, e.id limit 1) first
    where q.kind = 'queue' and first.at <= $1::int8 - c.ms`,
};

/** What a message of the tenant $1 takes up with its history. The sizes are read without the values. */
function bytesOf(messageId: string): string {
  return `
    coalesce((select pg_column_size(body) from message m where m.tenant_id = $1 and m.id = ${messageId}), 0) +
    coalesce((select sum(pg_column_size(data)) from event h where h.tenant_id = $1 and h.message_id = ${messageId}), 0)`;
}

/**
 * Deletes each message in `candidate` of the tenant $1, with its history. A message is kept if it still waits in a
 * queue, or if it left a queue at a time that retention has not yet `passed`. In both cases retention meets it again
 * later. That is not so if only a shadow or a subscription's copy needs it, so such a message gets a hold, and is
 * looked at again at $2.
 */
function forget(passed: string): string {
  return `
    judged as materialized (
      select c.id, h.rows, coalesce(h.ahead, false) or coalesce(d.waits, false) as returns, d.waits is not null as needed
      from (select distinct id from candidate) c, lateral (
        select array_agg(e.ctid) as rows, bool_or(e.ended and not (${passed} or coalesce(
          (select (e.at, e.id) <= (r.at, r.event_id) from retention_mark r where r.tenant_id = $1 and r.queue_id = e.queue_id),
          false))) as ahead
        from event e where e.tenant_id = $1 and e.message_id = c.id
      ) h, lateral (
        select bool_or(d.data->'shadow' is null and d.data->'subscription' is null) as waits from delivery d where d.message_id = c.id
      ) d
    ), history as (
      delete from event where ctid = any(array(select unnest(rows) from judged where not returns and not needed))
    ), gone as (
      delete from message where ctid = any(array(
        select (select ctid from message m where m.tenant_id = $1 and m.id = j.id) from judged j where not returns and not needed))
      returning ${MESSAGE_SIZE} as size
    ), held as (
      insert into retention_hold (tenant_id, message_id, due_at) select $1, id, $2 from judged where needed and not returns
      on conflict (tenant_id, message_id) do update set due_at = excluded.due_at
    ), freed as (
      update tenant set freed_bytes = freed_bytes + (select sum(size) from gone) where id = $1 and exists(select from gone)
    )`;
}

/**
 * Applies retention to at most $7 endings, the events of messages leaving the queue $3, after the position ($4, $5) and
 * up to the time $6. The queue's mark, which is that position, advances in the same statement.
 */
export const expireEndings: Statement = {
  name: "expire-endings",
  text: `
    with endings as materialized (
      select e.message_id, e.at, e.id from event e
      where e.tenant_id = $1 and e.queue_id = $3 and e.ended and (e.at, e.id) > ($4, $5) and e.at <= $6
      order by e.at, e.id limit $7
    ), due as materialized (
      -- A message is measured once, though it ends in a dead-letter queue for each subscription that failed.
      select *, case when row_number() over (partition by message_id order by at, id) = 1
        then ${bytesOf("endings.message_id")} else 0 end as bytes from endings
    ), batch as materialized (${firstBatchOf("due", "at, id")}),
    last as materialized (select at, id from batch order by at desc, id desc limit 1),
    candidate as (select message_id as id from batch),
    ${forget("(e.queue_id = $3 and (e.at, e.id) <= (select at, id from last))")},
    marked as (
      insert into retention_mark (tenant_id, queue_id, at, event_id) select $1, $3, at, id from last
      on conflict (tenant_id, queue_id) do update set at = excluded.at, event_id = excluded.event_id
    )
    select at, id, (select count(*) from batch) as count, (select count(*) from due) as seen from last`,
};

export const findDueHolds: Statement = {
  name: "find-due-holds",
  text: `select tenant_id as "tenantId", ${hexOf("message_id")} as "messageId" from retention_hold where due_at <= $1 limit $2`,
};

/** Looks again at as many of the held messages $3 as make a batch. */
export const releaseHolds: Statement = {
  name: "release-holds",
  text: `
    with due as materialized (select k.id, ${bytesOf("k.id")} as bytes from unnest($3::uuid[]) k(id)),
    candidate as materialized (${firstBatchOf("due", "id")}), ${forget("false")},
    released as (
      delete from retention_hold where tenant_id = $1
        and message_id = any(array(select id from judged where returns or not needed))
    )
    select count(*) from candidate`,
};

export const expireKeys: Statement = {
  name: "expire-keys",
  text: `
    with gone as (
      delete from idempotency_key where expires_at + 0 <= $1
        and ctid = any(array(select ctid from idempotency_key where expires_at <= $1 order by expires_at limit $2))
      returning 1)
    select count(*) from gone`,
};

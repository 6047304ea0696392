/** The condition of the index on dead letters, word for word. It reads the text, so a write pays for no parsing. */
const INDEXED = `strpos((data)::text, '"deadLetter":'::text) > 0`;

/** The queues of the tenant $1 that hold dead letters, at one step through the index for each. */
export const HOLDERS = `
  with recursive holder(id) as (
    select 0 union all
    select (select queue_id from delivery where tenant_id = $1 and queue_id > h.id and ${INDEXED} order by queue_id limit 1)
    from holder h where h.id is not null
  ) select id from holder where id > 0`;

/**
 * The newest $3 dead letters of each of the tenant $1's queues $2. Those with the same symptoms are sent as one row.
 * Each letter's JSON is parsed once.
 */
export const SYMPTOMS = `
  select k.id as "holderId", g.* from unnest($2::int[]) k(id), lateral (
    select symptoms, count(*) as count, min(arrived_at) as "oldestAt", max(arrived_at) as "newestAt", max(seq) as "lastSeq"
    from (
      select seq, arrived_at, data::jsonb as data from delivery
      where tenant_id = $1 and queue_id = k.id and ${INDEXED} order by seq desc limit $3
    ) d, lateral (select data->'deadLetter' as letter offset 0) l, lateral (
      select letter - '{group,firstSeq,backoutCount,actions}'::text[] || jsonb_build_object('actions', array(
        select action - '{attempts,failures,retryAt,reply,command}'::text[] from jsonb_array_elements(letter->'actions') action
      )) as symptoms
    ) s
    where data->'shadow' is null group by 1
  ) g`;

/** Whether any of the tenant $1's queues $2 holds more than $3 dead letters. */
export const HOLDS_MORE = `
  select true as more from unnest($2::int[]) k(id), lateral (
    select from delivery where tenant_id = $1 and queue_id = k.id and ${INDEXED} order by seq desc offset $3 limit 1
  ) d limit 1`;

/** How many of the tenant $1's dead letters came from its queue $2. */
export const COUNT_FROM = `
  select count(*) as count from delivery where tenant_id = $1 and ${INDEXED}
    and (data->'deadLetter'->>'queueId')::int = $2 and data->'shadow' is null`;

import { READER_SAID } from "../../engine/messages/release-reason.ts";
import { symptomOfCopy } from "./dead-letter-cause.ts";

/** The condition of the index on dead letters, word for word. It reads the text, so a write pays for no parsing. */
const INDEXED = `strpos((data)::text, '"deadLetter":'::text) > 0`;

/** The queues of the tenant $1 that hold dead letters. It skips through the index, with one lookup for each queue. */
export const HOLDERS = `
  with recursive holder(id) as (
    select 0 union all
    select (select queue_id from delivery where tenant_id = $1 and queue_id > h.id and ${INDEXED} order by queue_id limit 1)
    from holder h where h.id is not null
  ) select id from holder where id > 0`;

/** The dead letters of the queue `k.id`, the newest first: all, or those of the subscriptions $4, by their own index. */
function newestLetters(narrowed: boolean): string {
  return narrowed
    ? `from delivery where tenant_id = $1 and subscription_id = any($4::int[]) and queue_id + 0 = k.id
        and data->'deadLetter' is not null order by seq + 0 desc`
    : `from delivery where tenant_id = $1 and queue_id = k.id and ${INDEXED} order by seq desc`;
}

/**
 * The newest $3 dead letters of each of the tenant $1's queues $2. Those with the same symptoms are sent as one row,
 * with the newest one's detail and the first few of their subscriptions. Each letter's JSON is parsed once.
 */
export function symptomsOf(narrowed: boolean): string {
  return `
  select k.id as "holderId", g.* from unnest($2::int[]) k(id), lateral (
    select symptoms, count(*) as count, min(arrived_at) as "oldestAt", max(arrived_at) as "newestAt", max(seq) as "lastSeq",
      (array_agg(letter->>'detail' order by seq desc))[1] as detail, count(distinct subscription_id) as "subscriptionCount",
      (array_remove(array_agg(distinct subscription_id), null))[1:3] as subscriptions
    from (select seq, arrived_at, subscription_id, data::jsonb as data ${newestLetters(narrowed)} limit $3) d,
      lateral (select data->'deadLetter' as letter offset 0) l, lateral (
      select case when subscription_id is null then
        letter - '{group,firstSeq,backoutCount,actions}'::text[] || jsonb_build_object(
          'detail', split_part(letter->>'detail', '${READER_SAID}', 1), 'actions', array(
          select action - '{attempts,failures,retryAt,reply,command}'::text[] from jsonb_array_elements(letter->'actions') action))
        else jsonb_build_object('queueId', letter->'queueId', 'reason', letter->'reason', 'symptom', ${symptomOfCopy("letter")})
      end as symptoms
    ) s
    where data->'shadow' is null group by 1
  ) g`;
}

/** Whether any of the tenant $1's queues $2 holds more than $3 dead letters. */
export function holdsMore(narrowed: boolean): string {
  return `select true as more from unnest($2::int[]) k(id), lateral (select ${newestLetters(narrowed)} offset $3 limit 1) d limit 1`;
}

/** How many of the tenant $1's dead letters came from its queue $2. Only those whose text has that id are parsed. */
export const COUNT_FROM = `
  select count(*) as count from delivery where tenant_id = $1 and ${INDEXED}
    and case when strpos(replace(data::text, ' ', ''), '"queueId":' || $2::int) > 0
      then (data->'deadLetter'->>'queueId')::int = $2::int and data->'shadow' is null end`;

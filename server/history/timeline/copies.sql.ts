import { STATE_CODES } from "../../engine/messages/delivery.ts";
import { hexOf } from "../../engine/messages/message.ts";

/**
 * What has become of the copies of the tenant $1's messages $2, each on its topic in $3. A copy that waits is judged by
 * its delivery, and any other by the last row that ended it. $4 keeps to some subscriptions, unless it is null. Each
 * outcome comes with its first $5 subscriptions. Most rows end in a delivery, and their JSON is not parsed.
 */
export const COPY_OUTCOMES = `
  select ${hexOf("k.id")} as "messageId", k.topic as "topicId", g.* from unnest($2::uuid[], $3::int[]) k(id, topic), lateral (
    select outcome, count(*)::int as count, (array_agg(subscription order by subscription))[1:$5] as subscriptions from (
      select distinct on (subscription) subscription, outcome from (
        select coalesce(subscription_id, (data->>'subscription')::int) as subscription, null::int8 as id,
          case when state = ${STATE_CODES.ready} or data->'actions'->0->>'waiting' = 'batch' then 'sending'
            when state = ${STATE_CODES.scheduled} then 'retrying' else 'held' end as outcome
        from delivery where message_id = k.id and queue_id + 0 = k.topic
        union all
        select recipient_id, id, case when data::text like '%"consumed","by":"subscription"}]' then 'delivered' else
          case data->-1->>'type' when 'sent' then 'delivered' when 'deadLettered' then 'deadLettered'
            when 'purged' then 'discarded' when 'erased' then 'discarded'
            when 'discarded' then case data->-1->>'cause' when 'unwanted' then 'unwanted' else 'discarded' end end end
        from event where tenant_id = $1 and message_id = k.id and queue_id + 0 = k.topic and not ended offset 0
      ) seen where subscription is not null and outcome is not null and ($4::int[] is null or subscription = any($4))
      order by subscription, id desc nulls first
    ) copy group by outcome
  ) g`;

/** The queues on which the tenant $1's message $2 was put for subscriptions other than $3, and for none of those. */
export const QUEUES_OF_OTHERS = `
  select (data->-1->>'to')::int as id from event
  where tenant_id = $1 and message_id = $2 and recipient_id + 0 is not null and data::text like '%"as":"subscription","to":%'
  group by 1 having not bool_or(recipient_id = any($3))`;

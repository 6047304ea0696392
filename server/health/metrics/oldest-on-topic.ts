import { type QueueKey, query } from "../../engine/commit/query.ts";
import { type Delivery, RANK_SPAN, RANKS } from "../../engine/messages/delivery.ts";

/** Of each priority. */
const LOOKED_AT = 50;

/**
 * A topic's age is that of what it has yet to begin: a publication, or a copy that nothing has held back. A copy that
 * has waited for its webhook or its group tells of that one subscription, and may be days old while the topic is well.
 */
export const oldestOnTopic = query<QueueKey & { side: number }, Pick<Delivery, "queueId" | "seq" | "arrivedAt">>(
  "oldest-on-topic",
  { side: "int4" },
  `select k.queue_id as "queueId", d.seq, d.arrived_at as "arrivedAt" from generate_series(0, ${RANKS - 1}) r(rank), lateral (
     select * from delivery where tenant_id = k.tenant_id and queue_id = k.queue_id and side = k.side
       and place >= rank * ${RANK_SPAN} and place < (rank + 1) * ${RANK_SPAN} order by place limit ${LOOKED_AT}) d
   where d.data->'subscription' is null or (d.group_key is null and d.data->'actions' is null)
   order by d.arrived_at limit 1`,
);

import type pg from "pg";
import { z } from "zod";
import { DELIVERY_COLUMNS, type Delivery, READERS } from "../../engine/messages/delivery.ts";
import { subscriptionOf, waitsOnlyForBatch } from "../../engine/messages/delivery-data.ts";
import { hexOf, type Message } from "../../engine/messages/message.ts";
import type { Stay } from "../../engine/messages/message-view.ts";
import { symptomOfCopy } from "./dead-letter-cause.ts";
import { readByIndex } from "./read-by-index.ts";

export const WaitingState = z.enum([
  "ready",
  "unmatched",
  "delayed",
  "retrying",
  "batching",
  "leased",
  "parked",
  "blocked",
  "stuck",
]);
export const EndedState = z.enum([
  "consumed",
  "published",
  "discarded",
  "deadLettered",
  "redriven",
  "purged",
  "erased",
]);
export const MessageState = z.enum([...WaitingState.options, ...EndedState.options]);
export type MessageState = z.infer<typeof MessageState>;

/** A message in one queue: waiting there, or retained after it left. */
export interface Sighting {
  messageId: string;
  queueId: number;
  state: MessageState;
  /** When it arrived, or, if it has left, when it left. */
  at: number;
  delivery?: Delivery;
  /** Of a publication: how many copies it made. */
  copied?: number;
  /** It came to a topic through an alias, which published a new message in its place. */
  relabelled?: boolean;
}

export interface Ending {
  messageId: string;
  queueId: number;
  at: number;
  id: number;
  /** The type of the step that ended its stay, or `erased` if the message has been erased since. */
  step: string;
  copied: number | null;
  relabelled: boolean;
}

/** The columns of the event table aliased `e`, as an Ending. */
export const ENDING_COLUMNS = `${hexOf("e.message_id")} as "messageId", e.queue_id as "queueId", e.at, e.id,
  coalesce((
    select 'erased' from message m where m.tenant_id = e.tenant_id and m.id = e.message_id
      and octet_length(m.body) = 0 and m.properties->'erasedAt' is not null limit 1
  ), e.data->-1->>'type') as step, (e.data->-1->>'count')::int as copied,
  e.data::text like '%"consumed","by":"alias"}]' as relabelled`;

/**
 * Holds unless the message came back to the queue after the event `e`, as a redriven one does. A copy is no return.
 * The arithmetic keeps the planner from the indexes by queue, so that it goes by the message.
 */
export const IS_LAST_STAY = `
  (select true from event later where later.tenant_id = e.tenant_id and later.message_id = e.message_id
     and later.id > e.id and later.queue_id + 0 = e.queue_id and later.ended::int = 1 limit 1) is null
  and (select true from delivery d where d.message_id = e.message_id and d.queue_id + 0 = e.queue_id
     and d.subscription_id + 0 is null and d.data->'shadow' is null and d.data->'subscription' is null limit 1) is null`;

/** Whose copy, or whose copy's dead letter, the delivery aliased `d` is. A ready copy has it only in its data. */
export const SUBSCRIPTION_OF_DELIVERY = "coalesce(d.subscription_id, (d.data->>'subscription')::int)";

/** No more of one message's deliveries, or of its endings, are looked at. */
export const MOST_PLACES = 2000;

function stateOf({ state, side, data }: Delivery): MessageState {
  switch (state) {
    case "ready":
      return data.unmatched && side === READERS ? "unmatched" : "ready";
    case "scheduled":
      if (waitsOnlyForBatch(data)) return "batching";
      return data.retryAt !== undefined || data.lease ? "retrying" : "delayed";
    case "inTransit":
      return "leased";
    case "awaitingCommand":
      return "parked";
    case "deferred":
      return "blocked";
    default:
      return state;
  }
}

/** A shadow is no message, and so gives none. */
export function waitingSighting(delivery: Delivery): Sighting[] {
  const { messageId, queueId, arrivedAt, data } = delivery;
  return data.shadow ? [] : [{ messageId, queueId, state: stateOf(delivery), at: arrivedAt, delivery }];
}

export function endedSighting({ messageId, queueId, at, step, copied, relabelled }: Ending): Sighting {
  return {
    messageId,
    queueId,
    at,
    relabelled,
    copied: copied ?? undefined,
    state: EndedState.safeParse(step).data ?? "consumed",
  };
}

export function stayOf({ queueId, delivery }: Sighting, message: Message): Stay {
  return delivery ?? { queueId, arrivedAt: message.properties.sentAt, data: {} };
}

export interface Choice {
  most: number;
  /** Only these subscriptions' copies and dead letters. */
  subscriptions?: number[];
  lettersOnly?: boolean;
}

/** Up to `most` deliveries of these messages, shadows and copies too. */
export async function deliveriesOf(
  pool: pg.Pool,
  tenantId: number,
  messageIds: string[],
  { most, subscriptions, lettersOnly = false }: Choice,
): Promise<Delivery[]> {
  const deliveries = await readByIndex<Delivery>(
    pool,
    `select ${DELIVERY_COLUMNS} from unnest($2::uuid[]) k(id), lateral (select * from delivery where message_id = k.id offset 0) d
     where d.tenant_id = $1 and ($3::int[] is null or ${SUBSCRIPTION_OF_DELIVERY} = any($3))
       and (not $4 or d.data->'deadLetter' is not null) limit $5`,
    [tenantId, messageIds, subscriptions ?? null, lettersOnly, most],
  );
  return deliveries.sort((a, b) => a.seq - b.seq);
}

/**
 * One delivery for each set that are alike, as a message's many copies often are. $3 keeps to some subscriptions,
 * unless it is null.
 */
const DISTINCT_DELIVERIES = `
  select ${DELIVERY_COLUMNS} from unnest($2::uuid[]) k(id), lateral (
    select distinct on (d.queue_id + 0, d.side, d.state, likeness) d.* from delivery d,
      lateral (select ${SUBSCRIPTION_OF_DELIVERY} as whose offset 0) w,
      lateral (select case when whose is null then concat(d.arrived_at, d.data)
        when d.subscription_id is not null and strpos(d.data::text, '"deadLetter":') > 0
        then ${symptomOfCopy("(d.data->'deadLetter')")} end as likeness) l
    where d.message_id = k.id and d.tenant_id + 0 = $1 and (whose is null or $3::int[] is null or whose = any($3))
    order by d.queue_id + 0, d.side, d.state, likeness, d.seq limit ${MOST_PLACES}
  ) d`;

const LAST_ENDINGS = `
  select ${ENDING_COLUMNS} from unnest($2::uuid[]) k(id), lateral (
    select distinct on (queue_id + 0) * from event where tenant_id = $1 and message_id = k.id and ended::int = 1
    order by queue_id + 0, id desc limit ${MOST_PLACES}
  ) e`;

/**
 * By message: where it was published, which stands for its copies, then where it waits, and then where else it has
 * been, the latest first. With `subscriptions`, other subscriptions' copies are left out.
 */
export async function sightingsOf(
  pool: pg.Pool,
  tenantId: number,
  messageIds: string[],
  subscriptions?: number[],
): Promise<Map<string, Sighting[]>> {
  const deliveries = await readByIndex<Delivery>(pool, DISTINCT_DELIVERIES, [
    tenantId,
    messageIds,
    subscriptions ?? null,
  ]);
  const endings = await readByIndex<Ending>(pool, LAST_ENDINGS, [tenantId, messageIds]);
  const waiting = deliveries.sort((a, b) => a.seq - b.seq).flatMap(waitingSighting);
  const placeOf = ({ messageId, queueId }: Ending | Sighting): string => `${messageId} ${queueId}`;
  const returned = new Set(waiting.filter(({ delivery }) => delivery?.data.subscription === undefined).map(placeOf));
  const ended = endings
    .filter((it) => !returned.has(placeOf(it)))
    .sort((a, b) => b.id - a.id)
    .map(endedSighting);
  const all = [...waiting, ...ended].sort((a, b) => Number(b.state === "published") - Number(a.state === "published"));
  return Map.groupBy(all, ({ messageId }) => messageId);
}

/** The id of the subscription whose copy, or whose copy's dead letter, it is. */
export function whoseCopy({ delivery }: Sighting): number | undefined {
  return delivery && subscriptionOf(delivery.data);
}

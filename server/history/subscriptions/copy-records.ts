import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import { DELIVERY_COLUMNS, type Delivery } from "../../engine/messages/delivery.ts";
import { hexOf, type Message, publicId } from "../../engine/messages/message.ts";
import type { AttemptStep, Step } from "../../engine/messages/steps.ts";
import { Refusal } from "../../platform/errors.ts";
import { readByIndex } from "../search/read-by-index.ts";

export type Subscription = Definition<"subscription">;

/** A stored message, and what has become of it at one subscription. */
export interface CopyRecord extends Pick<Message, "id" | "label" | "group" | "properties"> {
  size: number;
  /** The id of the latest row of the copy's history on the topic, or 0 if there is none. */
  lastEvent: number;
  attempts: number;
  lastAttempt: Pick<AttemptStep, "at" | "delivered" | "status" | "cause"> | null;
  /** The latest step that began or ended a copy. The first copy begins without one. */
  lastMove: Step | null;
  /** The copy, unless it is ready to go. */
  waiting?: Delivery;
  deadLetter?: Delivery;
}

export function topicOf(catalog: Catalog, { settings, manager }: Subscription): Definition<"queue"> {
  return catalog.get("queue", { name: settings.topic, manager });
}

/** Another customer's message is answered like one that does not exist. */
export function noSuchDelivery(id: string): Refusal {
  return new Refusal("not_found", `There is no delivery of ${publicId(id)} here. It may no longer be kept.`);
}

/** Whether the subscription has had a copy. A first copy that is ready to go has left no trace yet. */
export function hasHadCopy({ lastEvent, waiting, deadLetter }: CopyRecord): boolean {
  return lastEvent > 0 || waiting !== undefined || deadLetter !== undefined;
}

const MOVES = "'arrived', 'retryRequested', 'consumed', 'sent', 'deadLettered', 'discarded', 'purged', 'erased'";

/**
 * The history is read without naming the tenant, so that the planner can use only the index by recipient: a message can
 * have very many rows. Only rows on the topic count. A dead letter's rows have the same recipient, but are about the
 * tenant's own triggers.
 */
const RECORDS = `
  select ${hexOf("k.id")} as id, m.*, h.* from unnest($4::uuid[]) with ordinality k(id, place),
    lateral (select label, group_key as "group", properties, octet_length(body) as size
      from message where tenant_id = $1 and id = k.id limit 1) m,
    lateral (
      select coalesce(max(id), 0) as "lastEvent", count(*) filter (where type = 'attempt') as attempts,
        (array_agg(step::jsonb - '{response,responseHeaders}'::text[] order by id desc, n desc)
          filter (where type = 'attempt'))[1] as "lastAttempt",
        (array_agg(step order by id desc, n desc) filter (where type in (${MOVES})))[1] as "lastMove"
      from (select e.id, s.*, s.step->>'type' as type
        from event e, json_array_elements(e.data) with ordinality s(step, n)
        where e.recipient_id = $2 and e.message_id = k.id and e.queue_id + 0 = $3 offset 0) steps) h
  order by k.place`;

const LISTED = `
  select ${DELIVERY_COLUMNS} from unnest($3::uuid[]) k(id),
    lateral (select * from delivery where tenant_id = $1 and subscription_id = $2 and message_id = k.id offset 0) d`;

/**
 * In the order of the ids, without the messages that are no longer stored. The history is read before the deliveries,
 * so whatever changes in between also changes `lastEvent`.
 */
export async function readCopyRecords(
  { services: { pool }, catalog }: Caller,
  subscription: Subscription,
  ids: string[],
): Promise<CopyRecord[]> {
  if (ids.length === 0) return [];
  const { tenantId, id } = subscription;
  const records = await readByIndex<CopyRecord>(pool, RECORDS, [tenantId, id, topicOf(catalog, subscription).id, ids]);
  const listed = Map.groupBy(await readByIndex<Delivery>(pool, LISTED, [tenantId, id, ids]), (it) => it.messageId);
  return records.map((record) => ({
    ...record,
    waiting: listed.get(record.id)?.find(({ data }) => data.subscription === id),
    deadLetter: listed.get(record.id)?.find(({ data }) => data.subscription === undefined && !data.shadow),
  }));
}

/** Up to `limit` of the messages that a subscription has had a copy of, from the id `beyond` on, which is left out. */
export async function copiedMessageIds(
  { services: { pool } }: Caller,
  { tenantId, id }: Subscription,
  order: "asc" | "desc",
  beyond: string,
  limit: number,
): Promise<string[]> {
  const first = (rows: string): string => `(
    select distinct message_id from ${rows} and message_id ${order === "asc" ? ">" : "<"} $3::uuid
    order by message_id ${order} limit $4)`;
  const rows = await readByIndex<{ id: string }>(
    pool,
    `select ${hexOf("message_id")} as id from (
       ${first("event where recipient_id = $2")} union ${first("delivery where tenant_id = $1 and subscription_id = $2")}
     ) found order by message_id ${order} limit $4`,
    [tenantId, id, beyond, limit],
  );
  return rows.map((row) => row.id);
}

/** Those of the messages that have a copy for the subscription now. It costs by the number of all their copies. */
export async function withCopyUnderWay(
  { services: { pool } }: Caller,
  subscription: Subscription,
  ids: string[],
): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const rows = await readByIndex<{ id: string }>(
    pool,
    `select ${hexOf("k.id")} as id from unnest($2::uuid[]) k(id), lateral (
       select from delivery where message_id = k.id
         and coalesce(subscription_id, (data->>'subscription')::int) = $1 limit 1) d`,
    [subscription.id, ids],
  );
  return new Set(rows.map(({ id }) => id));
}

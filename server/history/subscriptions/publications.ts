import { ALL_CUSTOMERS } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { hexOf } from "../../engine/messages/message.ts";
import { readByIndex } from "../search/read-by-index.ts";
import { type CopyRecord, type Subscription, topicOf } from "./copy-records.ts";

/** A message that its topic has finished copying. So no subscription will get a first copy of it any more. */
interface Publication {
  id: string;
  at: number;
  eventId: number;
  /** How many subscriptions got a copy. */
  copies: number;
}

const COLUMNS = `${hexOf("message_id")} as id, at, id as "eventId", (data->-1->>'count')::int as copies`;
const IS_PUBLICATION = "data->-1->>'type' = 'published'";

/** When the subscription's customer was made. It must not get what was published for all customers before then. */
async function customerSince({ services, catalog }: Caller, { settings }: Subscription): Promise<number> {
  if (settings.customer === null) return 0;
  const { rows } = await services.pool.query<{ at: number | null }>(
    "select (extract(epoch from created_at) * 1000)::int8 as at from definition where id = $1",
    [catalog.get("customer", { name: settings.customer }).id],
  );
  return rows[0]?.at ?? 0;
}

/** Whether the message was published on the subscription's topic, and not before its customer was made. */
export async function wasPublishedFor(
  caller: Caller,
  subscription: Subscription,
  { id, properties: { customer } }: CopyRecord,
): Promise<boolean> {
  const topic = topicOf(caller.catalog, subscription);
  // A message for all customers can have very many rows, and the index by recipient passes over them.
  const [column, key] = customer === ALL_CUSTOMERS ? ["recipient_id", topic.id] : ["tenant_id", topic.tenantId];
  const found = await readByIndex(
    caller.services.pool,
    `select from event where ${column} = $1 and message_id = $2 and queue_id + 0 = $3 and at + 0 >= $4
       and ${IS_PUBLICATION} limit 1`,
    [key, id, topic.id, await customerSince(caller, subscription)],
  );
  return found.length > 0;
}

/**
 * A row that a search for publications has read. `copies` is null if it is no publication for this subscription; it
 * still moves the cursor.
 */
export type Passed = Omit<Publication, "copies"> & { copies: number | null };

/** The topic's publications after a position, in the order in which it copied them. */
export function publicationsOfTopic(
  { services, catalog }: Caller,
  subscription: Subscription,
  after: Pick<Publication, "at" | "eventId">,
  limit: number,
): Promise<Passed[]> {
  return readByIndex<Passed>(
    services.pool,
    `select ${COLUMNS} from event e where tenant_id = $1 and queue_id = $2 and ended and (e.at, e.id) > ($3, $4)
     order by e.at, e.id limit $5`,
    [subscription.tenantId, topicOf(catalog, subscription).id, after.at, after.eventId, limit],
  );
}

/** The publications for a subscription's customer, or for all, after a message id and in the order of their ids. */
export async function publicationsOfCustomer(
  caller: Caller,
  subscription: Subscription,
  after: string,
  limit: number,
): Promise<Passed[]> {
  const { services, catalog } = caller;
  const topic = topicOf(catalog, subscription);
  const customer = catalog.get("customer", { name: subscription.settings.customer as string });
  const since = await customerSince(caller, subscription);
  const first = (recipient: string): string =>
    `(select * from event where recipient_id = ${recipient} and message_id > $3::uuid order by message_id limit $4)`;
  const rows = await readByIndex<Publication & { topicId: number }>(
    services.pool,
    `select ${COLUMNS}, queue_id as "topicId" from (${first("$1")} union all ${first("$2")}) found
     order by message_id limit $4`,
    [customer.id, topic.id, after, limit],
  );
  return rows.map((row) => (row.topicId === topic.id && row.at >= since ? row : { ...row, copies: null }));
}

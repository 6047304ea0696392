import { hexOf, type Message, publicId } from "../../engine/messages/message.ts";
import { type Queryable, rowsOf, type Statement } from "../../platform/database.ts";

/** Ids sort by time, so a sender's repeat is near the first put. These bound the search on each side of it. */
const NEIGHBOURS = 200;
const WITHIN_MS = 15 * 60_000;
const MAX_BODY_BYTES = 64 * 1024;

const neighbours = (comparison: string, order: string): string =>
  `(select * from message where tenant_id = $1 and id ${comparison} $2 order by id ${order} limit ${NEIGHBOURS})`;

const sameContent: Statement = {
  name: "cause-twin",
  text: `select ${hexOf("id")} as id from (${neighbours("<", "desc")} union all ${neighbours(">", "asc")}) m
    where case when body = $3 and label is not distinct from $4 and correlation_id is not distinct from $5 then
      (properties->>'queueId')::int = $6 and properties->'parent' is null and properties->>'customer' is not distinct from $8
      and abs((properties->>'sentAt')::float8 - $7) <= ${WITHIN_MS} end
    limit 1`,
};

/** Another put of the same content to the same queue, for the same customer, at about the same time. */
export async function findTwin(database: Queryable, tenantId: number, message: Message): Promise<string | undefined> {
  const { id, body, label, correlationId, properties } = message;
  if (properties.parent || body.length === 0 || body.length > MAX_BODY_BYTES) return undefined;
  const values = [
    tenantId,
    id,
    body,
    label,
    correlationId,
    properties.queueId,
    properties.sentAt,
    properties.customer ?? null,
  ];
  const [twin] = await rowsOf<{ id: string }>(database, sameContent, values);
  return twin && publicId(twin.id);
}

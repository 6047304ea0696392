import { unescape as percentDecoded } from "node:querystring";
import type { Platform } from "../../platform/platform.ts";
import { BATCH_PREFIX } from "../batches/batch-body.ts";
import { MESSAGE_OF_CALL, MESSAGES_OF_BATCH } from "../webhooks/answer-in-inbox.ts";

const IS_BATCH = `starts_with(headers->>'webhook-id', '${BATCH_PREFIX}')`;

/** Deletes the requests that the test inboxes took for these messages. Gives how many. */
export async function eraseFromInboxes({ pool }: Platform, tenantId: number, messageIds: string[]): Promise<number> {
  const { rowCount } = await pool.query(
    `delete from inbox_request where tenant_id = $1 and (substring(headers->>'webhook-id', $2::text) = any($3)
       or ${IS_BATCH} and exists (select from regexp_matches(encode(body, 'escape'), $4::text, 'g') id where id[1] = any($3)))`,
    [tenantId, MESSAGE_OF_CALL.source, messageIds, MESSAGES_OF_BATCH.source],
  );
  return rowCount ?? 0;
}

/**
 * Like `eraseFromInboxes`, but goes by the group or correlation id in the requests themselves, since a request can
 * outlast its message's retention. The requests of messages after `lastId` are kept.
 */
export async function eraseFromInboxesBy(
  platform: Platform,
  tenantId: number,
  { id, group, correlationId }: { id?: string; group?: string; correlationId?: string },
  lastId: string,
): Promise<number> {
  if (id) return eraseFromInboxes(platform, tenantId, [id]);
  const { rows } = await platform.pool.query<{ id: string; value: string }>(
    `select substring(headers->>'webhook-id', $2::text) as id, headers->>$3::text as value
     from inbox_request where tenant_id = $1 and headers->>$3::text is not null`,
    [tenantId, MESSAGE_OF_CALL.source, group ? "signalbox-group" : "signalbox-correlation-id"],
  );
  const ids = rows.filter(({ value }) => percentDecoded(value) === (group || correlationId)).map((row) => row.id);
  const { rowCount } = await platform.pool.query(
    `delete from inbox_request where tenant_id = $1 and ${IS_BATCH} and position($2::bytea in body) > 0
       and substring(encode(body, 'escape'), $3::text) <= $4 collate "C"`,
    [
      tenantId,
      Buffer.from(JSON.stringify(group ? { group } : { correlationId }).slice(1, -1)),
      MESSAGES_OF_BATCH.source,
      lastId,
    ],
  );
  const earlier = ids.filter((it) => it <= lastId);
  return (rowCount ?? 0) + (await eraseFromInboxes(platform, tenantId, earlier));
}

import { unescape as percentDecoded } from "node:querystring";
import type { Platform } from "../../platform/platform.ts";
import { MESSAGE_OF_CALL } from "../webhooks/answer-in-inbox.ts";

/** Deletes the requests that the test inboxes took for these messages. Gives how many. */
export async function eraseFromInboxes({ pool }: Platform, tenantId: number, messageIds: string[]): Promise<number> {
  const { rowCount } = await pool.query(
    "delete from inbox_request where tenant_id = $1 and substring(headers->>'webhook-id', $2::text) = any($3)",
    [tenantId, MESSAGE_OF_CALL.source, messageIds],
  );
  return rowCount ?? 0;
}

/** The same by what the requests themselves say, since one can outlast its message's retention. Messages after `lastId` keep theirs. */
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
  return eraseFromInboxes(
    platform,
    tenantId,
    ids.filter((it) => it <= lastId),
  );
}

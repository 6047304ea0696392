import { hexOf } from "../../engine/messages/message.ts";
import type { Platform } from "../../platform/platform.ts";
import { KEPT_MS } from "./refused.ts";

/** Each can be 1 MiB. */
const READ_AT_ONCE = 20;

export interface KeptWhole {
  id: string;
  at: number;
  sealed: string;
  body: Buffer;
  coded: Buffer | null;
}

interface SourceKey {
  tenantId: number;
  id: number;
}

/** The requests that a source refused for their signature and that can be checked again, the oldest first. */
export async function* wholeRequests(
  { pool, clock }: Platform,
  source: SourceKey,
  ids?: string[],
): AsyncGenerator<KeptWhole> {
  for (let after: string | undefined = "0".repeat(32); after; ) {
    const { rows }: { rows: KeptWhole[] } = await pool.query(
      `select ${hexOf("id")} as id, at, sealed, body, coded from refused_request r
       where tenant_id = $1 and object_id = $2 and sealed is not null and at >= $3 and id > $4
         and ($5::uuid[] is null or id = any($5))
       order by r.id limit ${READ_AT_ONCE}`,
      [source.tenantId, source.id, Math.floor(clock.now() - KEPT_MS), after, ids],
    );
    yield* rows;
    after = rows[READ_AT_ONCE - 1]?.id;
  }
}

/** From then on it cannot be checked again, and only the start of its body is kept. */
export async function markRecovered(
  { pool, clock }: Platform,
  tenantId: number,
  id: string,
  messageId: string | null,
): Promise<void> {
  await pool.query(
    `update refused_request set recovered_at = $3, message_id = $4, sealed = null, body = null, coded = null
     where tenant_id = $1 and id = $2 and recovered_at is null`,
    [tenantId, id, Math.floor(clock.now()), messageId],
  );
}

export async function countRecovered({ pool, clock }: Platform, source: SourceKey): Promise<number> {
  const { rows } = await pool.query<{ count: number }>(
    "select count(*) from refused_request where tenant_id = $1 and object_id = $2 and recovered_at is not null and at >= $3",
    [source.tenantId, source.id, Math.floor(clock.now() - KEPT_MS)],
  );
  return rows[0]?.count ?? 0;
}

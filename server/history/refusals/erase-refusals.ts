import type { MessageKeys } from "../search/walks.ts";
import { type RefusalHost, SAVE_EVERY_MS } from "./recorder.ts";

/**
 * The id of the provider's event in the message $2. Its source may have refused that event several times before it took
 * it.
 */
const ITS_EVENT = `
  select correlation_id from refused_request where tenant_id = $1 and message_id = $2::uuid
  union all select correlation_id from message where tenant_id = $1 and id = $2 and properties->>'by' like 'source %'`;

/**
 * The refused requests to erase. A batch has its messages' correlation ids and groups only in its text, which is
 * searched for $5: the field as JSON, without spaces.
 */
const CHOSEN = `
  tenant_id = $1 and at <= $6 and (message_id = $2::uuid or correlation_id = $3::text or group_key = $4::text
    or kind = 'source' and correlation_id in (${ITS_EVENT})
    or kind = 'batch' and strpos(regexp_replace(body_start, '\\s', '', 'g'), $5::text) > 0)`;

/** Causes with these codes can quote the request, so a tally loses its copy too. */
const ERASE = `
  with erased as (delete from refused_request where ${CHOSEN} returning object_id, code, cause), causes as (
    update refusal_tally t set cause = null where tenant_id = $1 and code in ('invalid_json', 'invalid_request', 'idempotency_conflict')
      and exists (select from erased e where e.code = t.code and e.cause = t.cause))
  select count(*) from erased`;

/** Erases the refused requests with a correlation id or a group, or those of a message's event. Gives how many. */
export async function eraseRefusals(
  { pool, clock, refusals, activity, log, stopping }: RefusalHost,
  tenantId: number,
  { id, correlationId, group }: MessageKeys,
  dryRun: boolean,
): Promise<number> {
  const inBatch = id ? undefined : JSON.stringify({ correlationId, group }).slice(1, -1).replace(/\s/g, "");
  const values = [tenantId, id, correlationId, group, inBatch || undefined, Math.floor(clock.now())];
  await refusals.save(tenantId);
  const statement = dryRun ? `select count(*) from refused_request where ${CHOSEN}` : ERASE;
  const { rows } = await pool.query<{ count: number }>(statement, values);
  if (!dryRun) {
    // Erase again shortly, for refusals that other processes still hold in memory.
    const cancel = clock.after(4 * SAVE_EVERY_MS, () => {
      stopping.removeEventListener("abort", cancel);
      activity.track(pool.query(ERASE, values)).catch((err: unknown) => log.warn({ err }, "erasing refusals failed"));
    });
    stopping.addEventListener("abort", cancel);
  }
  return rows[0]?.count ?? 0;
}

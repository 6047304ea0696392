import type { Engine } from "../../engine/engine.ts";
import { invalidateReads } from "../../engine/messages/is-intact.ts";
import { hexOf, MESSAGE_SIZE } from "../../engine/messages/message.ts";
import { type Step, scrubStep } from "../../engine/messages/steps.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { readByIndex } from "../search/read-by-index.ts";

interface StoredEvent {
  messageId: string;
  id: number;
  queueId: number;
  steps: Step[];
  recipient: number | null;
}

/** A published message has rows for each of its copies, so they are scrubbed in parts. */
const ROWS_AT_ONCE = 2000;

/** The history of the tenant $1's messages $2, in their order, after the row $3 of the first of them. */
const NEXT_ROWS = `
  select ${hexOf("e.message_id")} as "messageId", e.id, e.queue_id as "queueId", e.data as steps, e.recipient_id as recipient
  from unnest($2::uuid[]) with ordinality k(id, n), lateral (
    select * from event where tenant_id = $1 and message_id = k.id and id > case k.n when 1 then $3::int8 else 0 end
    order by id limit ${ROWS_AT_ONCE}) e
  order by k.n, e.id limit ${ROWS_AT_ONCE}`;

const REWRITE_ROWS = `
  update event e set data = n.steps::json
  from unnest($2::text[]::uuid[], $3::int8[], $4::text[]) n(message_id, id, steps),
    lateral (select ctid from event f where (f.tenant_id, f.message_id, f.id) = ($1, n.message_id, n.id) limit 1) found
  where e.ctid = found.ctid`;

/** $1 tenant, $2 the messages' ids, $3 time. A tombstone keeps when and where it was put. */
const SCRUB = `
  with old as (
    select m.* from unnest($2::text[]::uuid[]) k(id), lateral (
      select ctid, id, properties, ${MESSAGE_SIZE} as size from message where tenant_id = $1 and id = k.id limit 1 for update
    ) m
  ), tombstones as (
    update message m set label = null, correlation_id = null, group_key = null, body = '', properties = json_strip_nulls(
      json_build_object('queueId', old.properties->'queueId', 'sentAt', old.properties->'sentAt',
        'source', old.properties->'source', 'priority', old.properties->'priority', 'class', old.properties->'class',
        'parent', old.properties->'parent', 'contentType', 'application/octet-stream', 'erasedAt', $3::int8))
    from old where m.ctid = old.ctid
  ), keys as (
    update idempotency_key set digest = '' where tenant_id = $1 and message_id = any($2::text[]::uuid[])
      and queue_id = any(array(select distinct (properties->>'queueId')::int from old))
  ), freed as (
    update tenant set freed_bytes = freed_bytes + (select coalesce(sum(size), 0) from old) where id = $1
  )
  select ${hexOf("id")} as "messageId", (properties->>'queueId')::int as "queueId" from old`;

/** Gives the queues that the messages have been on, and the messages whose own history already says that they were erased. */
async function scrubHistory(
  pool: Engine["pool"],
  tenantId: number,
  ids: string[],
): Promise<{ queueIds: number[]; noted: Set<string> }> {
  const [queueIds, noted] = [new Set<number>(), new Set<string>()];
  for (let [left, after] = [ids, 0]; ; ) {
    const events = await readByIndex<StoredEvent>(pool, NEXT_ROWS, [tenantId, left, after]);
    for (const { queueId, messageId, steps, recipient } of events) {
      queueIds.add(queueId);
      if (recipient === null && steps.some(({ type }) => type === "erased")) noted.add(messageId);
    }
    const changed = events
      .map((event) => ({ ...event, text: JSON.stringify(event.steps.map(scrubStep)) }))
      .filter(({ text, steps }) => text !== JSON.stringify(steps));
    const columns = (["messageId", "id", "text"] as const).map((field) => changed.map((event) => event[field]));
    if (changed.length > 0) await pool.query(REWRITE_ROWS, [tenantId, ...columns]);
    const last = events[ROWS_AT_ONCE - 1];
    if (!last) return { queueIds: [...queueIds], noted };
    [left, after] = [left.slice(left.indexOf(last.messageId)), last.id];
  }
}

/** Leaves tombstones of messages that no longer wait anywhere. The history goes first, so that a crash leaves the erasure to be sent again. */
export async function scrubMessages(
  { pool, clock, committer }: Engine,
  { tenantId, actor }: Scope,
  ids: string[],
): Promise<void> {
  const { queueIds, noted } = await scrubHistory(pool, tenantId, ids);
  const values = [tenantId, ids, Math.floor(clock.now())];
  const { rows: scrubbed } = await pool.query<{ messageId: string; queueId: number }>(SCRUB, values);
  await committer.commit({
    tenantId,
    queueId: 0,
    weight: ids.length,
    apply(ledger) {
      for (const { messageId, queueId } of scrubbed)
        if (!noted.has(messageId)) ledger.record({ tenantId, queueId, messageId }, { type: "erased", by: actor.name });
      // A replay or a receiver that has already read one of these must make its plan again, and so see the tombstone.
      const catalog = ledger.catalog(tenantId);
      const transmitted = queueIds.some((id) => catalog.byId("queue", id)?.settings.type === "transmission");
      const channelIds = transmitted ? catalog.all("channel").map(({ id }) => id) : [];
      for (const id of [...queueIds, ...channelIds]) invalidateReads(ledger, { tenantId, id });
    },
  });
}

import type { Engine } from "../../engine/engine.ts";
import { invalidateReads } from "../../engine/messages/is-intact.ts";
import { hexOf } from "../../engine/messages/message.ts";
import { type Step, scrubStep } from "../../engine/messages/steps.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { readByIndex } from "../search/read-by-index.ts";

interface StoredEvent {
  messageId: string;
  id: number;
  queueId: number;
  steps: Step[];
}

/** $1 tenant, $2 the messages' ids, $3 time, $4 to $6 their events, scrubbed. A tombstone keeps when and where it was put. */
const SCRUB = `
  with old as (
    select m.* from unnest($2::text[]::uuid[]) k(id), lateral (
      select ctid, id, properties, octet_length(body) as size from message where tenant_id = $1 and id = k.id limit 1 for update
    ) m
  ), tombstones as (
    update message m set label = null, correlation_id = null, group_key = null, body = '', properties = json_strip_nulls(
      json_build_object('queueId', old.properties->'queueId', 'sentAt', old.properties->'sentAt',
        'source', old.properties->'source', 'priority', old.properties->'priority', 'class', old.properties->'class',
        'parent', old.properties->'parent', 'contentType', 'application/octet-stream', 'erasedAt', $3::int8))
    from old where m.ctid = old.ctid
  ), history as (
    update event e set data = n.steps::json
    from unnest($4::text[]::uuid[], $5::int8[], $6::text[]) n(message_id, id, steps),
      lateral (select ctid from event f where (f.tenant_id, f.message_id, f.id) = ($1, n.message_id, n.id) limit 1) found
    where e.ctid = found.ctid
  ), keys as (
    update idempotency_key set digest = '' where tenant_id = $1 and message_id = any($2::text[]::uuid[])
      and queue_id = any(array(select distinct (properties->>'queueId')::int from old))
  ), freed as (
    update tenant set freed_bytes = freed_bytes + (select coalesce(sum(size), 0) from old) where id = $1
  )
  select ${hexOf("id")} as "messageId", (properties->>'queueId')::int as "queueId" from old`;

/** Leaves tombstones of messages that no longer wait anywhere. */
export async function scrubMessages(
  { pool, clock, committer }: Engine,
  { tenantId, actor }: Scope,
  ids: string[],
): Promise<void> {
  const events = await readByIndex<StoredEvent>(
    pool,
    `select ${hexOf("e.message_id")} as "messageId", e.id, e.queue_id as "queueId", e.data as steps
     from unnest($2::uuid[]) k(id), lateral (select * from event where tenant_id = $1 and message_id = k.id offset 0) e`,
    [tenantId, ids],
  );
  const changed = events
    .map((event) => ({ ...event, text: JSON.stringify(event.steps.map(scrubStep)) }))
    .filter(({ text, steps }) => text !== JSON.stringify(steps));
  const { rows: scrubbed } = await pool.query<{ messageId: string; queueId: number }>(SCRUB, [
    tenantId,
    ids,
    Math.floor(clock.now()),
    changed.map(({ messageId }) => messageId),
    changed.map(({ id }) => id),
    changed.map(({ text }) => text),
  ]);
  const noted = new Set(
    events.filter(({ steps }) => steps.some(({ type }) => type === "erased")).map((it) => it.messageId),
  );
  await committer.commit({
    tenantId,
    queueId: 0,
    weight: ids.length,
    apply(ledger) {
      for (const { messageId, queueId } of scrubbed)
        if (!noted.has(messageId)) ledger.record({ tenantId, queueId, messageId }, { type: "erased", by: actor.name });
      // A replay or a receiver that has already read one of these must make its plan again, and so see the tombstone.
      const catalog = ledger.catalog(tenantId);
      const queueIds = [...new Set(events.map(({ queueId }) => queueId))];
      const transmitted = queueIds.some((id) => catalog.byId("queue", id)?.settings.type === "transmission");
      const channelIds = transmitted ? catalog.all("channel").map(({ id }) => id) : [];
      for (const id of [...queueIds, ...channelIds]) invalidateReads(ledger, { tenantId, id });
    },
  });
}

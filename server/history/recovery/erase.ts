import { outdated, Previews } from "../../catalog/previews.ts";
import { eraseFromInboxes, eraseFromInboxesBy } from "../../delivery/inbox/erase-from-inboxes.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Engine } from "../../engine/engine.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import { removeForGood } from "../../engine/messages/end-stay.ts";
import { hexOf, newMessageId, publicId } from "../../engine/messages/message.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { digestOf } from "../../platform/secrets.ts";
import { eraseRefusals } from "../refusals/erase-refusals.ts";
import type { RefusalHost } from "../refusals/recorder.ts";
import { noSuchMessage } from "../search/find-messages.ts";
import { readByIndex } from "../search/read-by-index.ts";
import { deliveriesOf } from "../search/sighting.ts";
import { keyOfSearch, LAST_ID, type MessageKeys, messageIdsBefore } from "../search/walks.ts";
import { heldCallsOf } from "./held-calls.ts";
import { scrubMessages } from "./scrub-messages.ts";

const BATCH = 500;

/** The messages that actions and replays made from these, and those that were made from such messages in turn. */
async function childrenOf(engine: Engine, tenantId: number, ids: string[]): Promise<string[]> {
  const rows = await readByIndex<{ id: string }>(
    engine.pool,
    `select step->>'child' as id from unnest($2::uuid[]) k(id),
       lateral (select data from event where tenant_id = $1 and message_id = k.id
         and strpos(data::text, '"child":') > 0 offset 0) e, json_array_elements(e.data) step
     where step->>'type' = 'sent' and step->>'child' is not null
     union all
     select ${hexOf("later.id")} from unnest($2::uuid[]) k(id),
       lateral (select array[id, (properties->'parent'->>'id')::uuid, root_id] as roots
         from message where tenant_id = $1 and id = k.id limit 1) own,
       lateral (select id from message where tenant_id = $1 and root_id = any(own.roots) and root_id is not null
         and strpos(properties->>'parent', ${hexOf("k.id")}) > 0 offset 0) later`,
    [tenantId, ids],
  );
  return [...rows.map(({ id }) => id), ...(await heldCallsOf(engine, tenantId, ids))];
}

async function unerased({ pool }: Engine, tenantId: number, ids: string[]): Promise<string[]> {
  const rows = await readByIndex<{ id: string }>(
    pool,
    `select ${hexOf("m.id")} as id from unnest($2::uuid[]) k(id),
       lateral (select id, properties from message where tenant_id = $1 and id = k.id limit 1) m
     where m.properties->'erasedAt' is null`,
    [tenantId, ids],
  );
  return rows.map(({ id }) => id);
}

/** A message may move to another queue between the read and the commit, so this repeats until no delivery is found. */
async function removeDeliveries(engine: Engine, { tenantId, actor }: Scope, ids: string[]): Promise<void> {
  const { pool, committer } = engine;
  await awaitArrivals(engine, tenantId);
  for (;;) {
    const deliveries = await deliveriesOf(pool, tenantId, ids, { most: 2 * BATCH });
    if (deliveries.length === 0) return;
    await committer.commit({
      tenantId,
      queueId: deliveries[0]?.queueId ?? 0,
      weight: deliveries.length,
      apply(ledger) {
        for (const seen of deliveries) removeForGood(ledger, seen, { type: "erased", by: actor.name });
      },
    });
  }
}

/**
 * Erases these and their descendants, and adds to `seen`. Children go first, so that after a crash the same request
 * still finds the rest. They are looked for once more at the end, since a replay can make one until the body is gone.
 */
async function eraseFamilies(
  engine: Engine,
  scope: Scope,
  ids: string[],
  seen: Set<string>,
  dryRun: boolean,
): Promise<number> {
  const fresh = [...new Set(ids).difference(seen)];
  for (const id of fresh) seen.add(id);
  let count = 0;
  for (let from = 0; from < fresh.length; from += BATCH) {
    const batch = fresh.slice(from, from + BATCH);
    const eraseChildren = async (): Promise<number> =>
      eraseFamilies(engine, scope, await childrenOf(engine, scope.tenantId, batch), seen, dryRun);
    const own = await unerased(engine, scope.tenantId, batch);
    if (!dryRun) await removeDeliveries(engine, scope, batch);
    if (!dryRun) await eraseFromInboxes(engine, scope.tenantId, batch);
    count += own.length + (await eraseChildren());
    if (dryRun || own.length === 0) continue;
    await scrubMessages(engine, scope, own);
    // Meanwhile a channel may have delivered one of them, or the test inbox may have recorded a call with one.
    await removeDeliveries(engine, scope, own);
    await eraseFromInboxes(engine, scope.tenantId, own);
    count += await eraseChildren();
  }
  return count;
}

interface Tally {
  /** Every message that was met, erased already or not. */
  seen: Set<string>;
  count: number;
}

/** Goes through the messages that have the keys, up to the id `last`, and those that were made from them. */
async function eraseUpTo(
  { services, scope }: Caller,
  keys: MessageKeys,
  last: string,
  tally: Tally,
  dryRun: boolean,
): Promise<void> {
  for (let before: string | undefined = LAST_ID; before; ) {
    const ids = await messageIdsBefore(services.pool, scope.tenantId, keys, before, BATCH);
    const counted = ids.filter((id) => id <= last);
    tally.count += await eraseFamilies(services, scope, counted, tally.seen, dryRun);
    before = ids[BATCH - 1];
  }
}

type Eraser = Caller<Engine & RefusalHost>;

interface Erased {
  count: number;
  refusals: number;
}

async function countUpTo(caller: Eraser, keys: MessageKeys, last: string): Promise<Erased> {
  const tally: Tally = { seen: new Set(), count: 0 };
  await eraseUpTo(caller, keys, last, tally, true);
  const refusals = await eraseRefusals(caller.services, caller.scope.tenantId, keys, true);
  if (keys.id && tally.seen.size + refusals === 0) throw noSuchMessage(keys.id);
  return { count: tally.count, refusals };
}

/** The audit record holds no more than a digest of a group or correlation id. */
async function eraseForGood(caller: Eraser, keys: MessageKeys, last: string): Promise<Erased> {
  const { services, scope } = caller;
  const tally: Tally = { seen: new Set(), count: 0 };
  let leftInInboxes = 0;
  let refusals = 0;
  const foundAny = (): boolean => tally.seen.size + leftInInboxes + refusals > 0;
  try {
    refusals = await eraseRefusals(services, scope.tenantId, keys, false);
    await eraseUpTo(caller, keys, last, tally, false);
    leftInInboxes = await eraseFromInboxesBy(services, scope.tenantId, keys, last);
    if (keys.id && !foundAny()) throw noSuchMessage(keys.id);
    return { count: tally.count, refusals };
  } finally {
    if (foundAny()) {
      const by = keys.group === undefined ? "correlationId" : "group";
      const subject = keys.id ? publicId(keys.id) : `${by} ${digestOf(keyOfSearch(keys)?.value ?? "")}`;
      const record = { action: "message.erased", subject, after: { count: tally.count, refusals } };
      await recordAudit(services.prisma, scope, services.clock.now(), record);
    }
  }
}

/** An id begins with its time, so later messages have higher ones. Another process's clock may be ahead of ours. */
async function lastIdNow({ services, scope }: Caller, keys: MessageKeys): Promise<string> {
  const [newest = ""] = await messageIdsBefore(services.pool, scope.tenantId, keys, LAST_ID, 1);
  return [newest, newMessageId(services.clock.now())].sort()[1] as string;
}

export async function erase(
  caller: Eraser,
  { dryRun, preview, ...keys }: MessageKeys & { dryRun: boolean; preview?: string },
): Promise<Erased & { preview?: string }> {
  const previews = new Previews<Erased & { last: string }>(caller, "erase", keys);
  const shown = previews.open(preview);
  if (dryRun) {
    const last = await lastIdNow(caller, keys);
    const counted = await countUpTo(caller, keys, last);
    return { ...counted, preview: previews.seal({ last, ...counted }) };
  }
  if (shown) {
    const { count, refusals } = await countUpTo(caller, keys, shown.last);
    // A copy made since the dry run holds the same data, so it cannot be left. But the caller has not agreed to erasing
    // it.
    if (count > shown.count) throw outdated("More copies of these messages have been made");
    if (refusals > shown.refusals) throw outdated("More requests with this key have been refused");
  }
  return eraseForGood(caller, keys, shown?.last ?? LAST_ID);
}

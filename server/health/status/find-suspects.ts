import type { Catalog } from "../../catalog/catalog.ts";
import { type Definition, type Index, type Kind, settingsSchemas } from "../../catalog/kinds.ts";
import { isNumerous } from "../../catalog/list-numerous.ts";
import { parseAddress } from "../../catalog/names.ts";
import { referencesOf } from "../../catalog/references.ts";
import { initiationQueueIds } from "../../delivery/programs/unmonitored-queues.ts";
import { warningsOf } from "../../engine/routing/warnings.ts";
import { readRefusalTallies } from "../../history/refusals/read-tallies.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import { deadLetterHolders } from "../../history/search/group-dead-letters.ts";
import type { Platform } from "../../platform/platform.ts";
import { waysToQueues } from "./dependencies.ts";
import { readParked } from "./facts.ts";
import { failingSubscriptions } from "./failing-subscriptions.ts";
import { OVERDUE_MS } from "./of-schedule.ts";
import { TROUBLES } from "./states.ts";

// A suspect is an object that may be in trouble, found without looking at the others. `assess` says whether it is.

/** Which queues may be looked at, or null for all; and how many of one trouble are enough, or null for all. */
export interface Bounds {
  among: number[] | null;
  limit: number | null;
}

export function live<K extends Kind>(catalog: Catalog, kind: K, ids: Iterable<number>): Definition<K>[] {
  return [...new Set(ids)].flatMap((id) => catalog.byId(kind, id) ?? []).filter(({ deleted }) => !deleted);
}

function flagged<K extends Kind>(kind: K, test: (entry: Parameters<Index<K>["groupsOf"]>[0]) => boolean): Index<K> {
  return { kind, groupsOf: (entry) => (test(entry) ? [""] : []) };
}

const shutQueues = flagged("queue", ({ settings }) => !settings.putEnabled || !settings.receiveEnabled);
const pausedEndpoints = flagged("endpoint", ({ settings }) => settings.paused);
const secretlessSources = flagged("source", ({ sealed }) => !sealed);
const pausedOwnSubscriptions = flagged(
  "subscription",
  ({ settings }) => !settings.customer && settings.webhook?.paused === true,
);
const namingOthers = (Object.keys(settingsSchemas) as Kind[])
  .filter((kind) => !isNumerous(kind))
  .map((kind) => flagged(kind, (entry) => referencesOf(entry).length > 0));

/** The objects whose settings name something that does not exist, or cannot be reached. */
function brokenLinks(catalog: Catalog): Definition[] {
  return namingOthers
    .flatMap((index): Definition[] => catalog.where(index, ""))
    .concat(catalog.derived(waysToQueues))
    .filter((object) => !("enabled" in object.settings) || object.settings.enabled)
    .filter((object) => warningsOf(catalog, object, false).length > 0);
}

/** The objects whose settings alone show a trouble, in one list for each trouble. */
export function suspectsInSettings(catalog: Catalog): Definition[][] {
  return [catalog.derived(brokenLinks), catalog.where(shutQueues, ""), catalog.where(secretlessSources, "")];
}

/** The working queues whose oldest message, when last sampled, is at least this old. Oldest first. */
export async function oldestMessages(
  { pool, clock }: Platform,
  catalog: Catalog,
  ageSeconds: number,
  { among, limit }: Bounds,
): Promise<{ queue: Definition<"queue">; oldestAt: number; depth: number }[]> {
  const { rows } = await pool.query<{ id: number; oldestAt: number; depth: number }>({
    name: "old-messages",
    text: `
      select subject_id as id, oldest_at as "oldestAt", depth from gauge
      where tenant_id = $1 and working and oldest_at <= $2 and ($3::int[] is null or subject_id = any($3))
      order by oldest_at, subject_id limit $4`,
    values: [catalog.tenantId, clock.now() - ageSeconds * 1000, among, limit],
  });
  return rows.flatMap(({ id, ...row }) => live(catalog, "queue", [id]).map((queue) => ({ queue, ...row })));
}

async function idsFrom({ pool }: Platform, name: string, text: string, values: unknown[]): Promise<number[]> {
  return (await pool.query<{ id: number }>({ name, text, values })).rows.map(({ id }) => id);
}

/** Those in which the last sample noted a trouble. */
export async function notedQueues(platform: Platform, catalog: Catalog, bounds: Bounds): Promise<Definition[]> {
  const text = `
    select id from unnest($2::text[]) t(trouble), lateral (
      select subject_id as id from gauge g
      where tenant_id = $1 and g.trouble = t.trouble and ($3::int[] is null or subject_id = any($3))
      order by subject_id limit $4) found`;
  const values = [catalog.tenantId, Object.keys(TROUBLES), bounds.among, bounds.limit];
  return live(catalog, "queue", await idsFrom(platform, "noted-queues", text, values));
}

export async function queuesWithDeadLetters(platform: Platform, catalog: Catalog): Promise<Definition[]> {
  const text = "select id from queue_state where tenant_id = $1 and id = any($2) and depth > 0 order by depth desc";
  const values = [catalog.tenantId, await deadLetterHolders(platform, catalog)];
  return live(catalog, "queue", await idsFrom(platform, "dead-letter-depths", text, values));
}

/** The sources and queues that have accepted nothing since they last refused a request, the latest first. */
export async function refusers(
  platform: RefusalHost,
  catalog: Catalog,
): Promise<{ sources: Definition[]; queues: Definition[] }> {
  const { byObject } = await readRefusalTallies(platform, catalog.tenantId);
  const ids = [...byObject].flatMap(([id, { acceptedSince }]) => (acceptedSince ? [] : id));
  return { sources: live(catalog, "source", ids), queues: live(catalog, "queue", ids) };
}

/** Those whose put is refused, and those that no worker has got to. */
export async function lateSchedules(platform: Platform, catalog: Catalog, limit: number | null): Promise<Definition[]> {
  const text = `
    select id from schedule_state where tenant_id = $1 and (failure is not null or next_at <= $2) order by id limit $3`;
  const values = [catalog.tenantId, platform.clock.now() - OVERDUE_MS, limit];
  return live(catalog, "schedule", await idsFrom(platform, "late-schedules", text, values));
}

export function initiationQueues(catalog: Catalog): Definition[] {
  return live(catalog, "queue", initiationQueueIds(catalog));
}

/** The topics that have failing subscriptions, which stand for their customers'. Some of the tenant's own are named too. */
export async function suspectSubscriptions(platform: Platform, catalog: Catalog, limit: number): Promise<Definition[]> {
  const { byTopic, own } = await failingSubscriptions(platform, catalog);
  const topics = [...byTopic.keys()].flatMap((key) => {
    const { name, manager } = parseAddress(key, "");
    return catalog.find("queue", name, manager) ?? [];
  });
  return [...topics, ...own.slice(0, limit), ...catalog.first(pausedOwnSubscriptions, "", limit)];
}

/** Those with an open breaker or a failed last call, those that messages wait for, and those that are paused. */
export async function suspectEndpoints(
  platform: Platform,
  catalog: Catalog,
  limit: number | null,
): Promise<Definition[]> {
  // From the endpoints, since subscriptions can have far more rows in the same table.
  const text = `
    with troubled as (
      select d.id, s.open from definition d, lateral (
        select breaker_key is not null as open from endpoint_state where endpoint_id = d.id
          and (breaker_key is not null or (failed > 0 and attempts->0->'delivered' = 'false')) limit 1) s
      where d.tenant_id = $1 and d.kind = 'endpoint' and not d.deleted)
    (select id from troubled where open) union all (select id from troubled where not open limit $2)`;
  const [failing, parked] = await Promise.all([
    idsFrom(platform, "failing-endpoints", text, [catalog.tenantId, limit]),
    readParked(platform, catalog.tenantId, null),
  ]);
  const paused = catalog.where(pausedEndpoints, "").slice(0, limit ?? undefined);
  return live(catalog, "endpoint", [...failing, ...parked.keys(), ...paused.map(({ id }) => id)]);
}

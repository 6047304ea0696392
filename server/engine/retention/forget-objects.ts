import type { Kind } from "../../catalog/kinds.ts";
import { advanceSettingsVersion } from "../../identity/tenants/advance-settings-version.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { lastIdAt } from "../messages/message.ts";
import { deleteObjects, findDeleted, findNamed, findTenantsWithDeleted, saveSearch } from "./forget-objects.sql.ts";

/** How many deleted objects one search looks for. It is many, since each further group costs another search. */
const SOUGHT_AT_ONCE = 20_000;
const DELETED_AT_ONCE = 2000;
const MESSAGES_AT_ONCE = 500;
/** For each tenant in one run. A search of millions of messages is spread over many runs. */
const MOST_READS = 40;

interface Deleted {
  id: number;
  kind: Kind;
  version: number;
  /** No message that was put after this time names it. */
  dueAt: number;
  /** No message with a lower id names it, so a search goes on from here. */
  checkedTo: string;
  /** The message that was found to name it. While that is stored, there is no need to search. */
  namedBy?: string;
}

async function forget({ prisma, notices }: Platform, tenantId: number, objects: Deleted[]): Promise<void> {
  const [ids, versions] = [objects.map(({ id }) => id), objects.map(({ version }) => version)];
  await prisma.$transaction(async (transaction) => {
    // This locks the tenant, so none of the objects can be made again meanwhile.
    const version = await advanceSettingsVersion(transaction, tenantId);
    await transaction.$executeRawUnsafe(deleteObjects, tenantId, ids, versions, version);
  });
  notices.publish("settings", [tenantId]);
  const endpointIds = objects.flatMap(({ id, kind }) => (kind === "endpoint" || kind === "subscription" ? id : []));
  if (endpointIds.length > 0) notices.publish("endpoint", endpointIds);
}

/**
 * Searches the messages after `from` for all these objects at once, and forgets those that none names. Gives the reads
 * left.
 */
async function search(
  platform: Platform,
  tenantId: number,
  from: string,
  objects: Deleted[],
  reads: number,
): Promise<number> {
  const { enginePool, stopping } = platform;
  const end = lastIdAt(Math.max(...objects.map(({ dueAt }) => dueAt)));
  let [unnamed, after, left]: [Deleted[], string | null, number] = [objects, from, reads];
  for (; after && unnamed.length > 0 && left > 0 && !stopping.aborted; left--) {
    const values: unknown[] = [tenantId, after, end, MESSAGES_AT_ONCE];
    const [read] = await rowsOf<{ last: string | null; named: Record<number, string> }>(enginePool, findNamed, values);
    after = read?.last ?? null;
    for (const object of unnamed) {
      object.namedBy = read?.named[object.id];
      const reached = object.namedBy ?? after;
      if (reached && reached > object.checkedTo) object.checkedTo = reached;
    }
    unnamed = unnamed.filter(({ namedBy }) => !namedBy);
  }
  const kept = after ? objects : objects.filter(({ namedBy }) => namedBy);
  if (kept.length > 0) await rowsOf(enginePool, saveSearch, [tenantId, JSON.stringify(kept)]);
  while (!after && unnamed.length > 0) await forget(platform, tenantId, unnamed.splice(0, DELETED_AT_ONCE));
  return left;
}

async function forgetOfTenant(platform: Platform, tenantId: number, now: number): Promise<void> {
  for (let reads = MOST_READS; reads > 0 && !platform.stopping.aborted; ) {
    const due = await rowsOf<Deleted>(platform.enginePool, findDeleted, [now, tenantId, SOUGHT_AT_ONCE]);
    const from = due[0]?.checkedTo;
    if (!from) return;
    // Objects whose search has not come this far wait until it ends. Otherwise each new deletion would restart it.
    const objects = due.filter(({ checkedTo }) => checkedTo >= from);
    reads = await search(platform, tenantId, from, objects, reads);
  }
}

/**
 * History names objects by id, so a deleted one keeps its row while any stored message names it. This removes the
 * others, with their state and their samples, and the caches then drop them too.
 */
export async function forgetDeletedObjects(platform: Platform): Promise<void> {
  const { enginePool, clock, log } = platform;
  const now = Math.floor(clock.now());
  for (const { id } of await rowsOf<{ id: number }>(enginePool, findTenantsWithDeleted, [now])) {
    await forgetOfTenant(platform, id, now).catch((error: unknown) =>
      log.warn({ err: error, tenant: id }, "forgetting a tenant's deleted objects failed"),
    );
  }
}

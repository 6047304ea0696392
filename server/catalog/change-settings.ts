import { advanceSettingsVersion } from "../identity/tenants/advance-settings-version.ts";
import { type AuditRecord, recordAudit } from "../identity/tenants/audit.ts";
import type { Scope } from "../identity/tenants/scope.ts";
import { Refusal } from "../platform/errors.ts";
import type { Prisma } from "../platform/generated/client.ts";
import { OneAtATimeEach } from "../platform/one-at-a-time.ts";
import type { Platform } from "../platform/platform.ts";
import type { Catalog } from "./catalog.ts";
import type { CatalogRow, Catalogs } from "./catalogs.ts";
import { type Change, Draft } from "./draft.ts";
import { type CountQuota, type Entry, keyOf, quotaOf } from "./kinds.ts";
import { loadCatalog, valuesFor } from "./load-catalog.sql.ts";
import { retireNames, saveDefinitions } from "./save-definitions.sql.ts";

/** A change of settings that is being saved. `catalog` is as it was before. */
export interface Saving {
  transaction: Prisma.TransactionClient;
  catalog: Catalog;
  draft: Draft;
  changes: Change[];
  /** The settings version that the change makes. */
  version: number;
}

/** Takes part in the transaction of each change, and may refuse it. What it returns is called after the commit. */
export type SettingsFollower = (saving: Saving) => Promise<(() => void) | undefined>;

export interface SettingsHost extends Platform {
  catalogs: Catalogs;
  settingsFollowers: SettingsFollower[];
}

const AUDIT_BATCH = 5000;

/**
 * A tenant's changes queue up in memory. Waiting at its lock in the database, each would hold a connection that other
 * tenants need.
 */
const lines = new OneAtATimeEach<Catalog>();

function auditRecord({ before, after }: Change): AuditRecord {
  const { kind, name, manager } = (after ?? before) as Entry;
  const verb = !before ? "created" : after ? "updated" : "deleted";
  const secrets = before && after && before.sealed !== after.sealed ? { secretsChanged: true } : {};
  return {
    action: `${kind}.${verb}`,
    subject: keyOf(kind, name, manager),
    before: before?.settings,
    after: after && { ...after.settings, ...secrets },
  };
}

/** Refuses `added` more objects of those that count against the quota, if they are too many. */
export function requireRoom(catalog: Catalog, quota: CountQuota, added: number): void {
  const most = catalog.tenant.quotas[quota];
  if (added <= 0 || catalog.countAgainst(quota) + added <= most) return;
  throw new Refusal("quota_exceeded", `The tenant's quota is ${most} ${quota}. Delete some, or ask the operator.`, {
    retryAfterSeconds: 60,
  });
}

export function refuseOverQuota(catalog: Catalog, changes: Change[]): void {
  for (const [quota, own] of Map.groupBy(changes, ({ before, after }) => quotaOf(((after ?? before) as Entry).kind))) {
    const added = own.reduce((sum, { before, after }) => sum + Number(!before) - Number(!after), 0);
    requireRoom(catalog, quota, added);
  }
}

/** Gives what is to be done after the commit. */
async function save(
  host: SettingsHost,
  transaction: Prisma.TransactionClient,
  catalog: Catalog,
  draft: Draft,
): Promise<(() => void)[]> {
  const { scope, now } = draft;
  const changes = draft.changes();
  if (changes.length === 0) return [];
  refuseOverQuota(catalog, changes);
  // A version for each change, so that triggers that are made together have an order of creation.
  const version = await advanceSettingsVersion(transaction, scope.tenantId, changes.length);
  const entries = changes.map(({ before, after }, index) => ({
    ...(after ?? { ...before, sealed: null }),
    deleted: !after,
    created: version - changes.length + index + 1,
  }));
  const values = [scope.tenantId, version, new Date(now), JSON.stringify(entries), scope.actor.name];
  const fresh = changes.flatMap(({ before, after }) =>
    !before && after && quotaOf(after.kind) !== "objects" ? after : [],
  );
  if (fresh.length > 0) {
    const names = JSON.stringify(fresh.map(({ kind, manager, name }) => ({ kind, manager, name })));
    await transaction.$executeRawUnsafe(retireNames, scope.tenantId, version, names);
  }
  await transaction.$executeRawUnsafe(saveDefinitions, ...values);
  for (let from = 0; from < changes.length; from += AUDIT_BATCH) {
    await recordAudit(transaction, scope, now, ...changes.slice(from, from + AUDIT_BATCH).map(auditRecord));
  }
  const effects: (() => void)[] = [];
  for (const follow of host.settingsFollowers) {
    const effect = await follow({ transaction, catalog, draft, changes, version });
    if (effect) effects.push(effect);
  }
  return effects;
}

/** Runs `edit` on the latest settings and saves what it changed, all or nothing, with an audit record of each change. */
export async function changeSettings<T>(
  host: SettingsHost,
  scope: Scope,
  edit: (draft: Draft) => T,
  /** Changes other tables in the same transaction, and may refuse the whole. */
  alongside?: (transaction: Prisma.TransactionClient, edited: T) => Promise<void>,
): Promise<T> {
  const { catalogs, prisma, notices, vault, clock } = host;
  const { tenantId } = scope;
  let effects: (() => void)[] = [];
  const catalog = catalogs.cached(tenantId);
  const change = async (transaction: Prisma.TransactionClient): Promise<T> => {
    await transaction.$executeRaw`select from tenant where id = ${tenantId} for no key update`;
    const [row] = await transaction.$queryRawUnsafe<CatalogRow[]>(loadCatalog.text, ...valuesFor(catalog));
    const draft = new Draft(catalogs.advance(catalog, row), scope, vault, clock.now());
    const edited = edit(draft);
    effects = await save(host, transaction, catalog, draft);
    await alongside?.(transaction, edited);
    return edited;
  };
  const result = await lines.run(catalog, () => prisma.$transaction(change, { maxWait: 30_000, timeout: 120_000 }));
  await catalogs.fresh(tenantId);
  notices.publish("settings", [tenantId]);
  for (const effect of effects) effect();
  return result;
}

/** Runs `edit` on the latest settings and saves nothing. */
export async function previewSettings<T>(host: SettingsHost, scope: Scope, edit: (draft: Draft) => T): Promise<T> {
  return edit(new Draft(await host.catalogs.fresh(scope.tenantId), scope, host.vault, host.clock.now()));
}

import type { EndpointSettings } from "../../catalog/settings/endpoint.ts";
import { advanceSettingsVersion } from "../../identity/tenants/advance-settings-version.ts";
import type { SealedSettings } from "../../identity/tenants/read-audit.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Vault } from "../../platform/secrets.ts";
import type { EndpointSecrets } from "../webhooks/endpoint-secrets.ts";
import { hideValues } from "./header-values.ts";

/** An endpoint can have 200 KiB of headers, and an audit entry twice that. */
const BATCH = 200;
const LONGEST_MS = 3_600_000;

type Database = Prisma.TransactionClient;

function hidden(settings: EndpointSettings): EndpointSettings {
  return { ...settings, headers: hideValues(settings.headers) };
}

/** A deleted endpoint keeps no secrets. Its last values are in the audit entry of its deletion. */
async function sealDefinitions(database: Database, vault: Vault, tenantId: number, version: number): Promise<void> {
  const found = await database.$queryRaw<{ id: number }[]>`
    select id from definition
    where tenant_id = ${tenantId} and kind = 'endpoint' and (settings->'headers')::jsonb <> '{}'`;
  for (const where of found) {
    const row = await database.definition.findUniqueOrThrow({ where });
    const settings = row.settings as EndpointSettings;
    const sealed = row.sealed && vault.seal({ headers: settings.headers, ...vault.open<EndpointSecrets>(row.sealed) });
    await database.definition.update({ where, data: { settings: hidden(settings), sealed, version } });
  }
}

async function sealAuditEntries(database: Database, vault: Vault, tenantId: number): Promise<void> {
  for (let last: bigint | undefined = 0n; last !== undefined; ) {
    const entries: (SealedSettings<EndpointSettings> & { id: bigint })[] = await database.$queryRaw`
      select id, before, after from audit_entry
      where tenant_id = ${tenantId} and id > ${last} and action like 'endpoint.%'
        and (before->'headers' <> '{}' or after->'headers' <> '{}')
      order by id limit ${BATCH}`;
    for (const { id, before, after } of entries) {
      await database.auditEntry.update({
        where: { tenantId_id: { tenantId, id } },
        data: {
          before: before ? hidden(before) : undefined,
          after: after ? hidden(after) : undefined,
          sealed: vault.seal({ before, after }),
        },
      });
    }
    last = entries.at(-1)?.id;
  }
}

/**
 * Finishes migration 0005: encrypts the header values that version 0.1.0 stored in the clear. A tenant is done whole or
 * not at all, and of processes that start together one does it while the others wait for its row.
 */
export async function sealClearHeaders({ prisma, vault }: Platform): Promise<void> {
  for (const { id } of await prisma.tenant.findMany({ where: { headersInClear: true }, select: { id: true } })) {
    const seal = async (transaction: Database): Promise<void> => {
      const { count } = await transaction.tenant.updateMany({
        where: { id, headersInClear: true },
        data: { headersInClear: false },
      });
      if (count === 0) return;
      await sealDefinitions(transaction, vault, id, await advanceSettingsVersion(transaction, id));
      await sealAuditEntries(transaction, vault, id);
    };
    await prisma.$transaction(seal, { maxWait: LONGEST_MS, timeout: LONGEST_MS });
  }
}

import { parseEnvelope, symmetricDecrypt, symmetricEncrypt } from "better-auth/crypto";
import type { Platform } from "../../platform/platform.ts";
import { authKeys } from "../accounts/auth-keys.ts";
import { advanceSettingsVersion } from "../tenants/advance-settings-version.ts";

const BATCH = 500;

interface Column {
  table: string;
  column: string;
  key: string[];
  /** Better Auth has encrypted it, and not the vault. */
  ofAuth?: true;
}

/** Besides `definition.sealed`. */
export const ENCRYPTED_COLUMNS: Column[] = [
  { table: "token", column: "sealed_secret", key: ["id"] },
  { table: "two_factor", column: "secret", key: ["id"], ofAuth: true },
  { table: "two_factor", column: "backup_codes", key: ["id"], ofAuth: true },
  { table: "sign_on_provider", column: "sealed", key: ["tenant_id"] },
  { table: "audit_entry", column: "sealed", key: ["tenant_id", "id"] },
  { table: "refused_request", column: "sealed", key: ["tenant_id", "id"] },
];

async function sealForAuth({ vault, config }: Platform, data: string): Promise<string> {
  const key = authKeys(vault, config.keyring.first);
  if (parseEnvelope(data)?.version === key.currentVersion) return data;
  return symmetricEncrypt({ key, data: await symmetricDecrypt({ key, data }) });
}

/** A row is written only if it still holds what was read, so a change that is made meanwhile stands. */
async function sealColumn(platform: Platform, { table, column, key, ofAuth }: Column): Promise<number> {
  const { pool, vault } = platform;
  const [own, given] = [`(${key})`, `(${key.map((_, index) => `$${index + 1}`)})`];
  const update = `update ${table} set ${column} = $${key.length + 1} where ${own} = ${given} and ${column} = $${key.length + 2}`;
  let count = 0;
  for (let after: string[] | undefined = []; after; ) {
    const { rows }: { rows: { key: string[]; sealed: string }[] } = await pool.query(
      `select array[${key.map((name) => `${name}::text`)}] as key, ${column} as sealed from ${table}
       where ${column} is not null ${after.length > 0 ? `and ${own} > ${given}` : ""} order by ${key} limit ${BATCH}`,
      after,
    );
    for (const row of rows) {
      const anew = ofAuth ? await sealForAuth(platform, row.sealed) : vault.sealAnew(row.sealed);
      if (anew === row.sealed) continue;
      await pool.query(update, [...row.key, anew, row.sealed]);
      count++;
    }
    after = rows.at(-1)?.key;
  }
  return count;
}

interface Resealed {
  id: number;
  tenantId: number;
  sealed: string;
  anew: string;
}

/** As a change of settings, so that no process keeps the old value in its cache and saves it again. */
async function saveDefinitions({ prisma, notices }: Platform, tenantId: number, rows: Resealed[]): Promise<void> {
  await prisma.$transaction(async (transaction) => {
    const version = await advanceSettingsVersion(transaction, tenantId);
    await transaction.$executeRaw`
      update definition d set sealed = r.anew, version = ${version}
      from json_to_recordset(${JSON.stringify(rows)}::json) as r(id int, sealed text, anew text)
      where d.id = r.id and d.sealed = r.sealed`;
  });
  notices.publish("settings", [tenantId]);
}

async function sealDefinitions(platform: Platform): Promise<number> {
  let count = 0;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const { rows }: { rows: Omit<Resealed, "anew">[] } = await platform.pool.query(
      `select d.id, tenant_id as "tenantId", sealed from definition d join tenant t on t.id = tenant_id
       where d.id > $1 and sealed is not null and not t.deleting order by d.id limit ${BATCH}`,
      [after],
    );
    const stale = rows
      .map((row) => ({ ...row, anew: platform.vault.sealAnew(row.sealed) }))
      .filter((row) => row.anew !== row.sealed);
    for (const [tenantId, own] of Map.groupBy(stale, (row) => row.tenantId))
      await saveDefinitions(platform, tenantId, own);
    count += stale.length;
    after = rows.at(-1)?.id;
  }
  return count;
}

/** Encrypts with the current secret all that an earlier one has encrypted, and says how many values that was. */
export async function sealAnew(platform: Platform): Promise<number> {
  let count = await sealDefinitions(platform);
  for (const column of ENCRYPTED_COLUMNS) count += await sealColumn(platform, column);
  return count;
}

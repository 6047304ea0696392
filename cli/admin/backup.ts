import { randomUUID } from "node:crypto";
import { open, rename, rm, stat } from "node:fs/promises";
import pg from "pg";
import { openKeyring } from "../../server/platform/keyring.ts";
import { schemasFor } from "../../server/platform/postgres/schema.ts";
import { openDatabase } from "../open-database.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { type BackupHeader, describeDatabase, runTool } from "./backup-file.ts";
import { requireInstallation } from "./require-installation.ts";

/** One snapshot, while servers run. It does not migrate, so a newer program can back up before it upgrades. */
export async function backupCommand(path: string, options: AdminOptions): Promise<void> {
  requireInstallation(options.dataDir);
  await using installation = await openDatabase(options.dataDir);
  const database = await describeDatabase(installation.databaseUrl);
  const { major, schema, used } = database;
  if (!used) throw new Error("The database is empty, so there is nothing to back up.");
  const { current: secret } = await openKeyring(installation);
  // Moved into place when it is whole, so that a failure never spoils the last good backup.
  const draft = `${path}.${randomUUID()}.partial`;
  try {
    await using file = await open(draft, "wx", 0o600).catch(({ code }: NodeJS.ErrnoException) => {
      throw new Error(`Cannot write ${path} (${code}). Its folder must exist and be writable.`);
    });
    const header: BackupHeader = {
      signalboxBackup: 1,
      madeAt: new Date().toISOString(),
      postgres: major,
      schema,
      secret,
    };
    await file.write(`${JSON.stringify(header)}\n`);
    const dump = file.createWriteStream({ flush: true });
    await runTool("pg_dump", { ...database, dump }, [
      "--format=custom",
      "--compress=1",
      ...schemasFor(schema).map((name) => `--schema=${pg.escapeIdentifier(name)}`),
      `--exclude-table-data=${pg.escapeIdentifier(schema)}.inbox_request`,
    ]);
    if ((await openKeyring(installation)).current !== secret)
      throw new Error("The installation's secret was rotated during the backup. Make it again.");
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  const { size: bytes } = await stat(path);
  const told = `Wrote ${path} (${bytes.toLocaleString("en-GB")} bytes). It holds every message and the installation's secret: keep it safe.`;
  console.log(options.json ? JSON.stringify({ file: path, bytes }) : told);
}

import { execFile } from "node:child_process";
import { readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import type pg from "pg";
import { PgBoss } from "pg-boss";
import { packageRoot } from "./package-root.ts";
import { withConnection } from "./with-connection.ts";

const MIGRATION_LOCK = 7_401_001;

async function appliedMigrations(client: pg.Client): Promise<string[]> {
  const table = await client.query<{ found: boolean }>("select to_regclass('_prisma_migrations') is not null as found");
  if (!table.rows[0]?.found) return [];
  const applied = await client.query<{ migration_name: string }>(
    "select migration_name from _prisma_migrations where finished_at is not null",
  );
  return applied.rows.map((row) => row.migration_name);
}

/** Brings the database up to date. Processes that start together take turns. */
export async function migrate(url: string): Promise<void> {
  const folder = await readdir(join(packageRoot, "prisma", "migrations"), { withFileTypes: true });
  const known = folder.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  await withConnection(url, async (client) => {
    await client.query("select pg_advisory_lock($1)", [MIGRATION_LOCK]);
    const applied = await appliedMigrations(client);
    const newer = applied.find((name) => !known.includes(name));
    if (newer)
      throw new Error(`The database was upgraded by a newer Signalbox (migration ${newer}). Run that version.`);
    if (applied.length < known.length) {
      const prisma = createRequire(import.meta.url).resolve("prisma/build/index.js");
      await promisify(execFile)(process.execPath, [prisma, "migrate", "deploy"], {
        cwd: packageRoot,
        env: { ...process.env, DATABASE_URL: url, CHECKPOINT_DISABLE: "1" },
      });
    }
    const boss = new PgBoss({ connectionString: url, supervise: false, schedule: false, registerInstance: false });
    await boss.start();
    await boss.stop({ graceful: false });
  });
}

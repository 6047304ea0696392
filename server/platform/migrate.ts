import { hash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type pg from "pg";
import { migrateBoss } from "./boss.ts";
import { packageRoot } from "./package-root.ts";
import { refuseUnfitDatabase, requireWritable } from "./postgres/fitness.ts";
import { lockSpace, provideSchemas, schemaOf } from "./postgres/schema.ts";
import { withConnection } from "./with-connection.ts";

const FOLDER = join(packageRoot, "prisma", "migrations");
const FIRST_MIGRATION = "0001_tables";

/** Prisma's own record, so that its tools for writing migrations understand the database. */
const CREATE_RECORD = `create table if not exists _prisma_migrations (
  id varchar(36) primary key, checksum varchar(64) not null, finished_at timestamptz,
  migration_name varchar(255) not null, logs text, rolled_back_at timestamptz,
  started_at timestamptz not null default now(), applied_steps_count int not null default 0)`;

/** Prisma writes this whatever the schema. It needs a right on the database even where "public" exists. */
const CREATE_PUBLIC = 'CREATE SCHEMA IF NOT EXISTS "public";';

/** A migration may take long. But a process that has vanished must not keep the others waiting for its lock. */
const SET_TIMEOUTS = `
  select set_config(name, '0', false) from pg_settings
  where name in ('statement_timeout', 'lock_timeout', 'transaction_timeout');
  set idle_session_timeout = '30s'; set idle_in_transaction_session_timeout = '30s'`;

type Recorded = { name: string; finished: boolean };

async function recordedMigrations(client: pg.Client): Promise<Recorded[]> {
  const table = await client.query<{ found: boolean }>("select to_regclass('_prisma_migrations') is not null as found");
  if (!table.rows[0]?.found) return [];
  const recorded = "select migration_name as name, finished_at is not null as finished from _prisma_migrations";
  return (await client.query<Recorded>(recorded)).rows;
}

/** Version 0.1.0 migrated outside a transaction, so its first start may have made only some tables, all still empty. */
async function dropEmptyTablesOf(client: pg.Client, sql: string): Promise<void> {
  for (const [, table] of sql.matchAll(/^CREATE TABLE ("\w+")/gm)) {
    const found = await client.query("select where to_regclass($1) is not null", [table]);
    if (found.rowCount && !(await client.query(`select from ${table} limit 1`)).rowCount)
      await client.query(`drop table ${table} cascade`);
  }
}

/**
 * The change and its record are one transaction, so an interruption leaves nothing. `prisma migrate deploy` records
 * them apart and then refuses to go on, and it reads a URL by rules of its own.
 */
async function apply(client: pg.Client, name: string, interrupted: boolean): Promise<void> {
  const sql = await readFile(join(FOLDER, name, "migration.sql"), "utf8");
  await client.query(`begin; ${CREATE_RECORD}`);
  if (interrupted && name === FIRST_MIGRATION) await dropEmptyTablesOf(client, sql);
  await client.query(sql.replace(CREATE_PUBLIC, ""));
  await client.query("delete from _prisma_migrations where migration_name = $1", [name]);
  await client.query(
    `insert into _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     values ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), hash("sha256", sql), name],
  );
  await client.query("commit");
}

/** Brings the database up to date. Processes that start together take turns. */
export async function migrate(url: string): Promise<void> {
  const folder = await readdir(FOLDER, { withFileTypes: true });
  const known = folder.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  await withConnection(url, async (client) => {
    await requireWritable(client);
    await client.query(`${SET_TIMEOUTS}; select pg_advisory_lock(${lockSpace("migration")}, 0)`);
    const schema = await schemaOf(client);
    const recorded = await recordedMigrations(client);
    if (!recorded.some(({ name }) => name === FIRST_MIGRATION)) {
      // A first start that was interrupted may have left its record empty. Another program's record is not.
      await client.query(`begin; ${recorded.length === 0 ? "drop table if exists _prisma_migrations" : ""}`);
      await refuseUnfitDatabase(client, schema);
      await client.query("commit");
    }
    const applied = recorded.filter(({ finished }) => finished).map(({ name }) => name);
    const newer = applied.find((name) => !known.includes(name));
    if (newer)
      throw new Error(`The database was upgraded by a newer Signalbox (migration ${newer}). Run that version.`);
    const missing = known.filter((name) => !applied.includes(name)).sort();
    if (missing.length > 0) await provideSchemas(client, schema);
    for (const name of missing) {
      const interrupted = recorded.some((record) => record.name === name);
      await apply(client, name, interrupted).catch(({ message }: Error) => {
        throw new Error(`The migration ${name} did not finish, and the next start will try it again: ${message}.`);
      });
    }
    await migrateBoss(client, schema);
  });
}

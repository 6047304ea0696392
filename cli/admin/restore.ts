import { createReadStream, existsSync } from "node:fs";
import { mkdir, open, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pg from "pg";
import { defaultDataDirectory } from "../../server/platform/data-directory.ts";
import { refuseUnfitDatabase, requireWritable } from "../../server/platform/postgres/fitness.ts";
import { provideSchemas, schemasFor, tablesIn } from "../../server/platform/postgres/schema.ts";
import { withConnection } from "../../server/platform/with-connection.ts";
import { openDatabase } from "../open-database.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { BackupHeader, describeDatabase, runTool } from "./backup-file.ts";

const LONGEST_HEADER = 64 * 1024;

type Header = BackupHeader & { dumpStart: number };

async function readHeader(path: string): Promise<Header> {
  await using file = await open(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Cannot read ${path} (${code}).`);
  });
  try {
    const { buffer } = await file.read(Buffer.alloc(LONGEST_HEADER));
    const dumpStart = buffer.indexOf("\n") + 1;
    return { ...BackupHeader.parse(JSON.parse(buffer.toString("utf8", 0, dumpStart))), dumpStart };
  } catch {
    throw new Error(`${path} was not made by "signalbox admin backup".`);
  }
}

async function restoreDatabase(path: string, { dumpStart, postgres, schema }: Header, dataDir: string): Promise<void> {
  await using installation = await openDatabase(dataDir, console.error);
  const url = installation.databaseUrl;
  // The private database has no URL that could name the schema.
  if (!process.env.DATABASE_URL) {
    const searchPath = `alter database postgres set search_path = ${pg.escapeIdentifier(schema)}`;
    await withConnection(url, (client) => client.query(searchPath));
  }
  const database = await describeDatabase(url);
  // pg_restore cannot rename a schema, and pg-boss's functions have its name in their text.
  if (database.schema !== schema) {
    throw new Error(
      `The backup is of the schema "${schema}", and DATABASE_URL means "${database.schema}". Give it ?schema=${encodeURIComponent(schema)}.`,
    );
  }
  if (database.used)
    throw new Error(`The schema "${schema}" at DATABASE_URL is not empty. Restore into a new database.`);
  if (database.major < postgres)
    throw new Error(`The backup needs PostgreSQL ${postgres} or later, and this is ${database.major}.`);
  await withConnection(url, async (client) => {
    await requireWritable(client);
    await refuseUnfitDatabase(client, schema);
    await provideSchemas(client, schema);
  });
  const dump = createReadStream(path, { start: dumpStart });
  // With --schema it restores what is in a schema and does not make the schema, which this role may have been given.
  const args = ["--single-transaction", ...schemasFor(schema).map((name) => `--schema=${name}`)];
  await runTool("pg_restore", { ...database, dump }, args).catch(({ message }: Error) => {
    throw new Error(`Nothing was restored from ${path}, which may be damaged or cut short (${message}).`);
  });
  await withConnection(url, async (client) => {
    await client.query(`set statement_timeout = 0; analyze ${(await tablesIn(client, schema)).join()}`);
  });
}

/** All or nothing: after a failure the directory and the database are empty again. */
export async function restoreCommand(
  path: string,
  { dataDir = defaultDataDirectory(), json }: AdminOptions,
): Promise<void> {
  const header = await readHeader(path);
  const { secret, madeAt } = header;
  if (existsSync(dataDir) && (await readdir(dataDir)).length > 0) {
    throw new Error(`${dataDir} is not empty. Restore into a new directory, with --data-dir.`);
  }
  if ((process.env.SIGNALBOX_SECRET || secret) !== secret) {
    throw new Error(
      "SIGNALBOX_SECRET is not the secret in the backup. Unset it: the secret is restored to the data directory.",
    );
  }
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await writeFile(join(dataDir, "secret"), `${secret}\n`, { mode: 0o600, flag: "wx", flush: true });
  try {
    await restoreDatabase(path, header, dataDir);
  } catch (error) {
    for (const made of await readdir(dataDir)) await rm(join(dataDir, made), { recursive: true, force: true });
    throw error;
  }
  const told = `Restored the backup of ${madeAt}. Start it with: signalbox start --data-dir ${dataDir}`;
  console.log(json ? JSON.stringify({ dataDir, madeAt }) : told);
}

import { createReadStream, existsSync } from "node:fs";
import { mkdir, open, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { defaultDataDirectory } from "../../server/platform/data-directory.ts";
import { withConnection } from "../../server/platform/with-connection.ts";
import { openDatabase } from "../open-database.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { BackupHeader, describeDatabase, runTool } from "./backup-file.ts";

const LONGEST_HEADER = 64 * 1024;

async function readHeader(path: string): Promise<BackupHeader & { dumpStart: number }> {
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

async function restoreDatabase(path: string, start: number, madeBy: number, dataDir: string): Promise<void> {
  await using installation = await openDatabase(dataDir, console.error);
  const url = installation.databaseUrl;
  const { major, used } = await describeDatabase(url);
  if (used) throw new Error("The database at DATABASE_URL is not empty. Restore into a new one.");
  if (major < madeBy) throw new Error(`The backup needs PostgreSQL ${madeBy} or later, and this is ${major}.`);
  const dump = createReadStream(path, { start });
  await runTool("pg_restore", { url, major, dump }, ["--single-transaction"]).catch(({ message }: Error) => {
    throw new Error(`Nothing was restored from ${path}, which may be damaged or cut short (${message}).`);
  });
  await withConnection(url, (client) => client.query("analyze"));
}

/** All or nothing: after a failure the directory and the database are empty again. */
export async function restoreCommand(
  path: string,
  { dataDir = defaultDataDirectory(), json }: AdminOptions,
): Promise<void> {
  const { secret, madeAt, postgres, dumpStart } = await readHeader(path);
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
    await restoreDatabase(path, dumpStart, postgres, dataDir);
  } catch (error) {
    for (const made of await readdir(dataDir)) await rm(join(dataDir, made), { recursive: true, force: true });
    throw error;
  }
  const told = `Restored the backup of ${madeAt}. Start it with: signalbox start --data-dir ${dataDir}`;
  console.log(json ? JSON.stringify({ dataDir, madeAt }) : told);
}

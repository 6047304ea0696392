import { randomBytes, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, open, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

export function defaultDataDirectory(): string {
  const { SIGNALBOX_DATA_DIR, XDG_DATA_HOME } = process.env;
  return resolve(SIGNALBOX_DATA_DIR || join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "signalbox"));
}

/** Creates the data directory and the installation's secret if this is the first start. */
export async function openDataDirectory(directory: string): Promise<{ path: string; secret: string }> {
  const path = resolve(directory);
  try {
    await mkdir(path, { recursive: true, mode: 0o700 });
    return { path, secret: process.env.SIGNALBOX_SECRET || (await provideSecret(join(path, "secret"))) };
  } catch (error) {
    throw new Error(`Cannot use ${path} as the data directory (${(error as Error).message}).`, { cause: error });
  }
}

async function provideSecret(file: string): Promise<string> {
  if (!existsSync(file)) await createSecret(file);
  const secret = (await readFile(file, "utf8")).trim();
  if (!secret) throw new Error("its secret file is empty: restore it from a backup, or set SIGNALBOX_SECRET");
  return secret;
}

async function writeDraft(file: string, secret: string): Promise<string> {
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${secret}\n`, { mode: 0o600, flush: true });
  return draft;
}

async function syncDirectoryOf(file: string): Promise<void> {
  await using directory = await open(dirname(file));
  await directory.sync();
}

/** Only if the file holds one of the installation's `known` secrets, since it may be another installation's. */
export async function replaceSecretFile(directory: string, known: string[], secret: string): Promise<void> {
  const file = join(directory, "secret");
  if (!existsSync(file) || !known.includes((await readFile(file, "utf8")).trim())) return;
  await rename(await writeDraft(file, secret), file);
  await syncDirectoryOf(file);
}

async function createSecret(file: string): Promise<void> {
  const draft = await writeDraft(file, randomBytes(32).toString("base64url"));
  try {
    // Unlike a rename, a link never replaces the secret that another process made a moment earlier.
    await link(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    await rm(draft);
  }
  await syncDirectoryOf(file);
}

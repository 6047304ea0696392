import { randomBytes, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, open, readFile, rm, writeFile } from "node:fs/promises";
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

async function createSecret(file: string): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flush: true });
  try {
    // Unlike a rename, a link never replaces the secret that another process made a moment earlier.
    await link(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    await rm(draft);
  }
  const directory = await open(dirname(file));
  await directory.sync().finally(() => directory.close());
}

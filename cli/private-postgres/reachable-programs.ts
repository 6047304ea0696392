import { hash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { cp, mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { runProgram } from "../../bin/run-program.js";
import { provideCondaPackage, SYSTEM_CACHE } from "../../bin/tool-cache.js";
import { withLock } from "../../bin/with-lock.js";
import { majorOf } from "./find-postgres.ts";

export type Account = { uid: number; gid: number };

/**
 * The same PostgreSQL, in a place that the account can enter. PostgreSQL resolves the real path of its own program,
 * so an open descriptor does not get it through a closed folder, as it does for the data.
 */
export async function reachableBy(account: Account, binDirectory: string): Promise<string> {
  const server = join(binDirectory, "postgres");
  if ((await runProgram(server, ["--version"], { ...account, cwd: "/" })).ok) return binDirectory;
  const prefix = dirname(binDirectory);
  // conda writes the prefix into the programs, so a copy would still look there.
  const reachable = existsSync(join(prefix, "conda-meta"))
    ? await provideCondaPackage("postgresql", await majorOf(server), undefined, SYSTEM_CACHE)
    : await copyInstallation(prefix, `${server} ${statSync(server).mtimeMs}`);
  if (reachable) return reachable;
  throw new Error(`PostgreSQL cannot run as root, and only root can enter ${prefix}: install it elsewhere.`);
}

async function copyInstallation(prefix: string, identity: string): Promise<string> {
  const copy = join(SYSTEM_CACHE, `postgresql-${hash("sha256", identity).slice(0, 12)}`);
  await mkdir(SYSTEM_CACHE, { recursive: true });
  await withLock(`${copy}.lock`, async () => {
    if (existsSync(copy)) return;
    const draft = `${copy}.draft`;
    await rm(draft, { recursive: true, force: true });
    for (const part of ["bin", "lib", "share"].filter((name) => existsSync(join(prefix, name)))) {
      await cp(join(prefix, part), join(draft, part), { recursive: true, verbatimSymlinks: true });
    }
    await rename(draft, copy);
  });
  return join(copy, "bin");
}

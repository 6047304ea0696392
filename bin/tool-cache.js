import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { findProgram, runProgram } from "./run-program.js";
import { withLock } from "./with-lock.js";

export const isRoot = process.getuid?.() === 0;

/** Root's tools live outside its home, which the user that PostgreSQL runs as cannot enter. */
export const SYSTEM_CACHE = "/var/cache/signalbox";

/** @returns {string} */
function cacheDirectory() {
  if (process.env.SIGNALBOX_CACHE_DIR) return path.resolve(process.env.SIGNALBOX_CACHE_DIR);
  if (isRoot) return SYSTEM_CACHE;
  return path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "signalbox");
}

/**
 * The bin folder of a conda-forge package in the cache, installed if need be.
 * Undefined if it is not there and the machine has nothing to install it with.
 * @param {string} name @param {number} major @param {(line: string) => void} [onProgress] @param {string} [cache]
 * @param {string[]} [companions] Further packages for the same folder, such as a Python program's optional ones.
 * @returns {Promise<string | undefined>}
 */
export async function provideCondaPackage(name, major, onProgress, cache = cacheDirectory(), companions = []) {
  const prefix = path.join(cache, `${name}-${major}`);
  // A conda prefix cannot be moved into place, so a mark tells a whole one from an interrupted one.
  const mark = path.join(prefix, ".complete");
  if (!existsSync(mark)) {
    const conda = findProgram("micromamba", "mamba", "conda");
    if (!conda) return undefined;
    mkdirSync(cache, { recursive: true });
    await withLock(`${prefix}.lock`, async () => {
      if (existsSync(mark)) return;
      onProgress?.(`Installing ${name} ${major} from conda-forge into ${prefix}`);
      rmSync(prefix, { recursive: true, force: true });
      const channel = ["--override-channels", "-c", "conda-forge"];
      const packages = [`${name}=${major}`, ...companions];
      const { ok, output } = await runProgram(conda, ["create", "-qy", "-p", prefix, ...channel, ...packages]);
      if (!ok) throw new Error(`Could not install ${name} ${major}: ${output.trim().split("\n").at(-1)}`);
      writeFileSync(mark, "");
    });
  }
  return path.join(prefix, "bin");
}

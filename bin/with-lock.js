import { readlinkSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

/** @param {unknown} error @returns {string | undefined} */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** A symbolic link is made in one step together with its text, here the holder's process id. @param {string} lock @returns {boolean} */
function tryLock(lock) {
  try {
    symlinkSync(String(process.pid), lock);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  try {
    process.kill(Number(readlinkSync(lock)), 0);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") rmSync(lock, { force: true });
  }
  return false;
}

/**
 * Keeps two commands that start together from installing over each other.
 * @template T @param {string} lock @param {() => Promise<T>} work @returns {Promise<T>}
 */
export async function withLock(lock, work) {
  while (!tryLock(lock)) await setTimeout(200);
  try {
    return await work();
  } finally {
    rmSync(lock, { force: true });
  }
}

import path from "node:path";
import { findProgram, isExecutable } from "../run-program.js";
import { root } from "../step.js";
import { withLock } from "../with-lock.js";
import { installSystemPackages } from "./install-system-packages.js";

/**
 * A program that conda-forge does not have, installed from Debian if need be.
 * @param {string} place Where Debian puts it, which may not be on an ordinary user's PATH.
 * @param {string} debianPackage @returns {Promise<string>}
 */
export async function provideProgram(place, debianPackage) {
  const name = path.basename(place);
  const found = findProgram(name);
  if (found) return found;
  await withLock(path.join(root, ".setup.lock"), async () => {
    if (!isExecutable(place)) await installSystemPackages(name, [debianPackage]);
  });
  return place;
}

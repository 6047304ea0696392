import path from "node:path";
import { findProgram, isExecutable } from "../run-program.js";
import { root } from "../step.js";
import { withLock } from "../with-lock.js";
import { installSystemPackages } from "./install-system-packages.js";

/** Not on an ordinary user's PATH. */
const DEBIAN_PLACE = "/usr/sbin/pgbouncer";

/** PgBouncer's program, installed if need be. conda-forge does not have it. @returns {Promise<string>} */
export async function providePgBouncer() {
  const found = findProgram("pgbouncer");
  if (found) return found;
  await withLock(path.join(root, ".setup.lock"), async () => {
    if (!isExecutable(DEBIAN_PLACE)) await installSystemPackages("PgBouncer", ["pgbouncer"]);
  });
  return DEBIAN_PLACE;
}

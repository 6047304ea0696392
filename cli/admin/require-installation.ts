import { existsSync } from "node:fs";
import { join } from "node:path";
import { defaultDataDirectory } from "../../server/platform/data-directory.ts";

/** Opening a mistyped directory would make an empty installation there, and then work on that. */
export function requireInstallation(dataDir = defaultDataDirectory()): void {
  if (process.env.DATABASE_URL || existsSync(join(dataDir, "postgres"))) return;
  throw new Error(`There is no installation in ${dataDir}. Name it with --data-dir, or set DATABASE_URL.`);
}

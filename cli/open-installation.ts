import { checkSecret } from "../server/platform/check-secret.ts";
import { migrate } from "../server/platform/migrate.ts";
import { type OpenInstallation, openDatabase } from "./open-database.ts";

/** The secret and a migrated database that was made with it. */
export async function openInstallation(
  dataDir: string | undefined,
  onProgress?: (line: string) => void,
): Promise<OpenInstallation> {
  const installation = await openDatabase(dataDir, onProgress);
  try {
    await migrate(installation.databaseUrl);
    await checkSecret(installation);
  } catch (error) {
    await installation[Symbol.asyncDispose]();
    throw error;
  }
  return installation;
}

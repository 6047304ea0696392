import { type Keyring, openKeyring } from "../server/platform/keyring.ts";
import { migrate } from "../server/platform/migrate.ts";
import { type OpenInstallation, openDatabase } from "./open-database.ts";

/** The secret and a migrated database that was made with it. */
export async function openInstallation(
  dataDir: string | undefined,
  onProgress?: (line: string) => void,
): Promise<OpenInstallation & { keyring: Keyring }> {
  const installation = await openDatabase(dataDir, onProgress);
  try {
    await migrate(installation.databaseUrl);
    return { ...installation, keyring: await openKeyring(installation) };
  } catch (error) {
    await installation[Symbol.asyncDispose]();
    throw error;
  }
}

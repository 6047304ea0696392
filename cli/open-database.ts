import { join } from "node:path";
import type { Installation } from "../server/platform/config.ts";
import { defaultDataDirectory, openDataDirectory } from "../server/platform/data-directory.ts";
import { startPrivatePostgres } from "./private-postgres/start-private-postgres.ts";

export interface OpenInstallation extends Installation, AsyncDisposable {
  /** Where the server notes its address, for the links that admin commands print. */
  urlFile: string;
}

/** The secret, and the database as it is: DATABASE_URL's, or the data directory's own. */
export async function openDatabase(
  dataDir: string | undefined,
  onProgress?: (line: string) => void,
): Promise<OpenInstallation> {
  const { path, secret } = await openDataDirectory(dataDir ?? defaultDataDirectory());
  const given = process.env.DATABASE_URL;
  const { url, stop } = given
    ? { url: given, stop: async () => undefined }
    : await startPrivatePostgres({ dataDirectory: path, onProgress });
  return { databaseUrl: url, secret, urlFile: join(path, "url"), [Symbol.asyncDispose]: stop };
}

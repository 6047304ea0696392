import { join } from "node:path";
import { VARIABLES } from "../common/postgres/read-url.ts";
import { defaultDataDirectory, openDataDirectory } from "../server/platform/data-directory.ts";
import type { Installation } from "../server/platform/keyring.ts";
import { encodingFault } from "../server/platform/postgres/fitness.ts";
import { withConnection } from "../server/platform/with-connection.ts";
import { startPrivatePostgres } from "./private-postgres/start-private-postgres.ts";

export interface OpenInstallation extends Installation, AsyncDisposable {
  /** Where the server notes its address, for the links that admin commands print. */
  urlFile: string;
  dataDirectory: string;
}

/** A new installation is refused in such a database. One that is there already has to open, to be moved. */
function warnOfEncoding(url: string, warn: (line: string) => void): Promise<void> {
  return withConnection(url, async (client) => {
    const fault = await encodingFault(client);
    if (fault && (await client.query("select where to_regclass('secret_check') is not null")).rowCount)
      warn(`${fault} Some text cannot be stored: make a backup, and restore it into a UTF8 database.`);
  });
}

/** The secret, and the database as it is: DATABASE_URL's, or the data directory's own. */
export async function openDatabase(
  dataDir: string | undefined,
  onProgress?: (line: string) => void,
): Promise<OpenInstallation> {
  const { path, secret } = await openDataDirectory(dataDir ?? defaultDataDirectory());
  const given = process.env.DATABASE_URL;
  if (given && onProgress) await warnOfEncoding(given, onProgress);
  // The PG… variables are meant for some other database, and could lead connections away from the private one.
  if (!given) for (const variable of Object.values(VARIABLES)) delete process.env[variable];
  const { url, stop } = given
    ? { url: given, stop: async () => undefined }
    : await startPrivatePostgres({ dataDirectory: path, onProgress });
  const previousSecret = process.env.SIGNALBOX_PREVIOUS_SECRET;
  return {
    databaseUrl: url,
    secret,
    previousSecret,
    dataDirectory: path,
    urlFile: join(path, "url"),
    [Symbol.asyncDispose]: stop,
  };
}

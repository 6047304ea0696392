import { globSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { isExecutable, pathDirectories, runProgram } from "../../bin/run-program.js";
import { provideCondaPackage } from "../../bin/tool-cache.js";

const OLDEST_MAJOR = 15;
const MAJOR_TO_INSTALL = 18;

/** Where Debian, Red Hat, Alpine, Homebrew and Postgres.app keep the server, which is not on PATH. */
const USUAL_PLACES = [
  "/usr/lib/postgresql/*/bin",
  "/usr/pgsql-*/bin",
  "/usr/libexec/postgresql*",
  "/{opt/homebrew,usr/local}/opt/postgresql*/bin",
  "/Applications/Postgres.app/Contents/Versions/*/bin",
];

/** The folder of PostgreSQL's programs: exactly the major version that made the data, or else the newest there is. */
export async function findPostgres(dataMajor?: number, onProgress?: (line: string) => void): Promise<string> {
  const [installed] = (await listInstallations())
    .filter(({ major }) => (dataMajor ? major === dataMajor : major >= OLDEST_MAJOR))
    .sort((a, b) => b.major - a.major);
  const found =
    installed?.directory ?? (await provideCondaPackage("postgresql", dataMajor ?? MAJOR_TO_INSTALL, onProgress));
  if (found) return found;
  throw new Error(
    dataMajor
      ? `The data was made by PostgreSQL ${dataMajor}, which is not installed: run "apt-get install postgresql-${dataMajor}" or "brew install postgresql@${dataMajor}", or set SIGNALBOX_POSTGRES_BIN to its bin folder.`
      : `PostgreSQL ${OLDEST_MAJOR} or later is not installed: run "apt-get install postgresql" or "brew install postgresql@${MAJOR_TO_INSTALL}", or set DATABASE_URL.`,
  );
}

function listInstallations(): Promise<{ directory: string; major: number }[]> {
  const chosen = process.env.SIGNALBOX_POSTGRES_BIN;
  const servers = (chosen ? [chosen] : [...pathDirectories(), ...globSync(USUAL_PLACES)])
    .map((directory) => join(directory, "postgres"))
    .filter(isExecutable)
    .map((server) => realpathSync(server));
  return Promise.all(
    [...new Set(servers)].map(async (server) => ({ directory: dirname(server), major: await majorOf(server) })),
  );
}

export async function majorOf(server: string): Promise<number> {
  const { output } = await runProgram(server, ["--version"]);
  return Number(/\(PostgreSQL\) (\d+)/.exec(output)?.[1]);
}

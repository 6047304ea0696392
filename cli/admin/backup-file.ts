import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { Readable, type Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { getCACertificates } from "node:tls";
import { z } from "zod";
import { splitOptions, type UrlParameters, VARIABLES } from "../../common/postgres/read-url.ts";
import { schemaOf, tablesIn } from "../../server/platform/postgres/schema.ts";
import { majorVersion, withConnection } from "../../server/platform/with-connection.ts";
import { findPostgres } from "../private-postgres/find-postgres.ts";

/** A backup is this as one line of JSON, and then pg_dump's custom format. */
export const BackupHeader = z.object({
  signalboxBackup: z.literal(1),
  madeAt: z.string(),
  postgres: z.int(),
  schema: z.string().default("public"),
  secret: z.string().min(1),
});
export type BackupHeader = z.infer<typeof BackupHeader>;

export interface Database {
  major: number;
  schema: string;
  /** Whether the installation's schemas have any table. */
  used: boolean;
  /** The URL, narrowed to the host that answered. */
  parameters: UrlParameters;
}

export function describeDatabase(url: string): Promise<Database> {
  return withConnection(url, async (client) => {
    const schema = await schemaOf(client);
    const { host, hostaddr, port } = client.route ?? {};
    return {
      major: await majorVersion(client),
      schema,
      used: (await tablesIn(client, schema)).length > 0,
      parameters: { ...client.parameters, host, hostaddr, port },
    };
  });
}

/** Tells a tool where to connect, by its environment and files in `folder`, since other users can read a command line. */
async function environmentFor({ sslpassword, ...given }: UrlParameters, folder: string): Promise<NodeJS.ProcessEnv> {
  const parameters = { ...given, service: undefined, options: splitOptions(given.options).rest };
  const { sslmode = given.sslrootcert === "system" ? "verify-full" : "", sslrootcert } = given;
  const hasOwnAuthority = sslrootcert ? sslrootcert !== "system" : existsSync(join(homedir(), ".postgresql/root.crt"));
  // The tool is to trust the public authorities that we do. Before version 16 it cannot look them up.
  if (sslmode.startsWith("verify") && !hasOwnAuthority) {
    Object.assign(parameters, { sslmode: "verify-full", sslrootcert: join(folder, "authorities") });
    await writeFile(join(folder, "authorities"), getCACertificates().join("\n"));
  }
  const PGSERVICEFILE = join(folder, "service");
  await writeFile(PGSERVICEFILE, `[signalbox]\n${sslpassword ? `sslpassword=${sslpassword}\n` : ""}`);
  const variables = Object.entries(VARIABLES).map(([name, variable]) => [
    variable,
    parameters[name as keyof typeof VARIABLES] || undefined,
  ]);
  return { ...process.env, ...Object.fromEntries(variables), PGSERVICEFILE };
}

/** Runs the tool of the server's own version. It gets a pipe, since in a file it would seek as if there were no header. */
export async function runTool(
  tool: "pg_dump" | "pg_restore",
  { major, parameters, dump }: Database & { dump: Readable | Writable },
  args: string[],
): Promise<void> {
  await using folder = await mkdtempDisposable(join(tmpdir(), "signalbox-"));
  const { role } = splitOptions(parameters.options).settings;
  const login = ["--no-password", "--dbname=service=signalbox", ...(role ? [`--role=${role}`] : [])];
  const child = spawn(
    join(await findPostgres(major, console.error), tool),
    ["--no-owner", "--no-privileges", ...login, ...args],
    { env: await environmentFor(parameters, folder.path) },
  );
  const copying = dump instanceof Readable ? pipeline(dump, child.stdin) : pipeline(child.stdout, dump);
  const [fault, complaint, [code]] = await Promise.all([
    copying.catch((error: NodeJS.ErrnoException) => error),
    text(child.stderr),
    once(child, "close"),
  ]);
  // A full disk ends the tool too, and is the better explanation. A broken pipe is only the tool's own end.
  if (fault && !["EPIPE", "ERR_STREAM_PREMATURE_CLOSE"].includes(fault.code ?? "")) throw fault;
  // The lines after the first can quote a row.
  if (code !== 0) throw new Error(complaint.split("\n")[0] || `${tool} was stopped.`);
}

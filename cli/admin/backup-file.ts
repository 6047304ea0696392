import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Readable, type Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { withConnection } from "../../server/platform/with-connection.ts";
import { findPostgres } from "../private-postgres/find-postgres.ts";

/** A backup is this as one line of JSON, and then pg_dump's custom format. */
export const BackupHeader = z.object({
  signalboxBackup: z.literal(1),
  madeAt: z.string(),
  postgres: z.int(),
  secret: z.string().min(1),
});
export type BackupHeader = z.infer<typeof BackupHeader>;

/** The server's major version, and whether the database has any table. */
export async function describeDatabase(url: string): Promise<{ major: number; used: boolean }> {
  const { rows } = await withConnection(url, (client) =>
    client.query<{ major: number; used: boolean }>(`
      select current_setting('server_version_num')::int / 10000 as major,
        exists (select from pg_tables where schemaname in (current_schema(), 'pgboss')) as used`),
  );
  return rows[0] as { major: number; used: boolean };
}

/** Runs the tool of the server's own version. It gets a pipe, since in a file it would seek as if there were no header. */
export async function runTool(
  tool: "pg_dump" | "pg_restore",
  { url, major, dump }: { url: string; major: number; dump: Readable | Writable },
  args: string[],
): Promise<void> {
  // Other users can read a command line.
  const target = new URL(url);
  const env = { ...process.env, ...(target.password && { PGPASSWORD: decodeURIComponent(target.password) }) };
  target.password = "";
  const child = spawn(
    join(await findPostgres(major, console.error), tool),
    ["--no-owner", "--no-privileges", "--no-password", `--dbname=${target.href}`, ...args],
    { env },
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

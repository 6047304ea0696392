import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { SOCKET_FILE } from "../../cli/private-postgres/cluster-processes.ts";
import { startPrivatePostgres } from "../../cli/private-postgres/start-private-postgres.ts";
import { COMMAND } from "../pipelines/installation.ts";

export interface Database {
  /** Holds the cluster and its log. */
  folder: string;
  url: string;
  socket: string;
  binDirectory: string;
  stop(): Promise<void>;
}

/** Something that can keep a worker from recording the result of a call. Times are epoch milliseconds. */
export interface Incident {
  cause: string;
  /** Without one, it struck every process. */
  pid?: number;
  /** The process told of it, and this run did not cause it directly. */
  logged?: true;
  from: number;
  until: number;
}

export const FAILOVER = "a failover";

export interface Site {
  dataDirectory: string;
  /** The primary. Those that were primary before it are in `replaced`. */
  database: Database;
  replaced: Database[];
  /** During a failover no process reaches any database. */
  fenced: boolean;
  incidents: Incident[];
  /** What the servers logged as errors, any exit that was not asked for, and any hang. */
  complaints: string[];
}

export async function startDatabase(resources: AsyncDisposableStack, folder: string): Promise<Database> {
  const database = await startPrivatePostgres({ dataDirectory: folder });
  resources.defer(database.stop);
  return { ...database, folder, socket: join(`${new URL(database.url).searchParams.get("host")}`, SOCKET_FILE) };
}

export async function execute({ url }: Database, sql: string): Promise<void> {
  const client = new pg.Client(url).on("error", () => undefined);
  await client
    .connect()
    .then(() => client.query(sql))
    .finally(() => client.end());
}

export async function admin(site: Site, ...args: string[]): Promise<string> {
  const env = { ...process.env, DATABASE_URL: site.database.url };
  const line = [COMMAND, "admin", ...args, "--json", "--data-dir", site.dataDirectory];
  return (await promisify(execFile)(process.execPath, line, { env })).stdout;
}

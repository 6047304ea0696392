import { connect } from "../connect.ts";
import { UsageError } from "../exit-codes.ts";
import { interrupted } from "../interrupted.ts";
import { oneLine, printJson, printText } from "../output/print.ts";
import { Database, idArray } from "./database.ts";
import { install } from "./install.ts";
import { relay } from "./relay.ts";
import { formatStatus, readStatus } from "./status.ts";
import { CREATE_TABLE } from "./table.sql.ts";

/** A connection that died without a word is given up after this long. */
const RELAY_TIMEOUT_MS = 60_000;

export interface OutboxOptions {
  databaseUrl?: string;
  print?: boolean;
  json?: boolean;
}

async function withDatabase<T>(
  { databaseUrl }: OutboxOptions,
  use: (database: Database) => Promise<T>,
  timeoutMs?: number,
): Promise<T> {
  const url = databaseUrl?.trim();
  if (!url)
    throw new UsageError("Give your application's database with --database-url or SIGNALBOX_OUTBOX_DATABASE_URL.");
  const database = new Database(url, timeoutMs);
  return use(database).finally(() => database.close());
}

export async function runInstall(options: OutboxOptions): Promise<void> {
  if (options.print) return printText(CREATE_TABLE);
  const made = await withDatabase(options, install);
  await printText(made ? "Made the table signalbox_outbox." : "The table signalbox_outbox is already installed.");
}

export async function runRelay(options: OutboxOptions): Promise<void> {
  const log = (line: string): void => console.log(`${new Date().toISOString()} ${oneLine(line)}`);
  const run = async (database: Database): Promise<void> => {
    const client = connect();
    await relay({ database, client, log, signal: interrupted() }).finally(() => client.close());
  };
  await withDatabase(options, run, RELAY_TIMEOUT_MS);
}

export async function runStatus(options: OutboxOptions): Promise<void> {
  const status = await withDatabase(options, readStatus);
  await (options.json ? printJson(status) : printText(formatStatus(status)));
}

export async function runRetry(ids: string[], options: OutboxOptions): Promise<void> {
  const wrong = ids.find((id) => !/^\d{1,15}$/.test(id));
  if (wrong !== undefined)
    throw new UsageError(`"${wrong}" is not a row's id. \`signalbox outbox status\` lists them.`);
  const chosen = ids.length > 0 ? `and id = any(${idArray(ids.map(Number))})` : "";
  const [retried] = await withDatabase(options, (database) =>
    database.run<{ count: string }>(`
      with retried as (update signalbox_outbox set error = null where error is not null ${chosen} returning 1)
      select count(*) from retried`),
  );
  const count = Number(retried?.count);
  await printText(`The relay will try ${count} ${count === 1 ? "row" : "rows"} again.`);
  if (count < new Set(ids).size) throw new Error("Not every id is that of a row which is set aside.");
}

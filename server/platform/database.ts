import type { Socket } from "node:net";
import pg from "pg";
import type { Logger } from "pino";

/** A named statement, which each connection prepares once. */
export interface Statement {
  name: string;
  text: string;
}

export type Queryable = pg.Pool | pg.PoolClient;

/** Every bigint that is stored (sequence numbers, epoch milliseconds, counts) is below 2^53. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/**
 * A queue table's statistics are always stale: it is empty when analysed and holds a million rows a minute later.
 * So the engine's statements are written for one index each, and the planner is left no other choice.
 */
export const ONLY_INDEXES = ["seqscan", "bitmapscan", "hashjoin", "mergejoin", "sort", "memoize"].map(
  (method) => `enable_${method}=off`,
);

const PINNED_PLANS = [
  "plan_cache_mode=force_generic_plan",
  ...ONLY_INDEXES,
  // A frozen process must not keep a queue locked.
  "idle_in_transaction_session_timeout=5s",
  "statement_timeout=10s",
];

/** For the engine, longer than its statement timeout, so it is met only when a connection has died silently. */
const MOST_SILENCE_MS = { engine: 12_000, general: 60_000 };

function socketOf(client: pg.PoolClient): Socket {
  return (client as unknown as pg.Client).connection.stream as Socket;
}

export interface Pool extends pg.Pool {
  /** Ends every connection, in use or not. Otherwise each that has died silently would cost a query its timeout. */
  dropConnections(): void;
}

export function createPool(url: string, log: Logger, kind: "engine" | "general"): Pool {
  const settings = ["jit=off", ...(kind === "engine" ? PINNED_PLANS : ["idle_in_transaction_session_timeout=30s"])];
  const pool = new pg.Pool({
    connectionString: url,
    application_name: `signalbox ${kind}`,
    options: settings.map((setting) => `-c ${setting}`).join(" "),
    max: 10,
    types,
    // Lets BEGIN travel with the first statement, and COMMIT with the last.
    pipeline: kind === "engine",
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: 10_000,
    idleTimeoutMillis: 300_000,
  });
  const clients = new Set<pg.PoolClient>();
  pool.on("error", (error) => log.debug({ err: error }, "an idle database connection ended"));
  // A connection that dies while it is checked out fails its next query. Unheard, the event would end the process.
  pool.on("connect", (client) => {
    clients.add(client.on("error", () => undefined));
    const socket = socketOf(client);
    socket.on("timeout", () => socket.destroy(new Error("The database gave no answer before the timeout.")));
  });
  // Not `query_timeout`, for the reason that `runQuery` gives.
  pool.on("acquire", (client) => socketOf(client).setTimeout(MOST_SILENCE_MS[kind]));
  pool.on("release", (_error, client) => socketOf(client).setTimeout(0));
  pool.on("remove", (client) => clients.delete(client));
  const dropConnections = (): void => {
    for (const client of clients) socketOf(client).destroy();
  };
  return Object.assign(pool, { dropConnections });
}

/**
 * With a callback, because `pg` makes its promises and timeouts by assigning a function literal to a property. V8 puts
 * such a function in the old heap, where it keeps every body that the query sent or read until a full collection.
 */
export function runQuery<Row extends object>(database: Queryable, query: pg.Query): Promise<Row[]> {
  return new Promise((resolve, reject) => {
    database.query<Row>(query as object as pg.QueryConfig, (error, result) =>
      error ? reject(error) : resolve(result.rows),
    );
  });
}

export function rowsOf<Row extends object>(
  database: Queryable,
  { name, text }: Statement,
  values: unknown[] = [],
): Promise<Row[]> {
  // Named afterwards, because a configuration object is copied by a slow route.
  return runQuery(database, Object.assign(new pg.Query(text, values), { name }));
}

/** Whether the database, and not the request, is at fault: it is unreachable, restarting, full or too slow. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  if (error instanceof pg.DatabaseError) return /^(08|25|40|53|57|58)/.test(error.code ?? "");
  const code = (error as NodeJS.ErrnoException).code ?? "";
  return (
    /^(ECONN|EPIPE|ETIMEDOUT|ENOENT|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|P100|P1017|P2024|P2028)/.test(code) ||
    /connection (terminated|error)|timeout|not queryable|the database system is|terminating connection|no space left/i.test(
      error.message,
    )
  );
}

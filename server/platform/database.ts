import type { Socket } from "node:net";
import pg from "pg";
import type { Logger } from "pino";
import { Connection, type ConnectionOptions, Unreachable } from "../../common/postgres/connection.ts";
import { prepareSession, type Session } from "./postgres/session.ts";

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

const SESSIONS = {
  engine: {
    settings: {
      plan_cache_mode: "force_generic_plan",
      ...Object.fromEntries(ONLY_INDEXES.map((setting) => setting.split("="))),
    },
    // A frozen process must not keep a queue locked.
    timeouts: { idle_in_transaction_session_timeout: 5000, statement_timeout: 10_000 },
  },
  general: { settings: {}, timeouts: { idle_in_transaction_session_timeout: 30_000 } },
} satisfies Record<string, Session>;

/**
 * How long a connection in use may stay silent. For the engine it is longer than the statement timeout, so only a
 * connection that has died silently reaches it.
 */
const MOST_SILENCE_MS = { engine: 12_000, general: 60_000 };

function socketOf(client: pg.PoolClient): Socket {
  return (client as unknown as pg.Client).connection.stream as Socket;
}

export interface Pool extends pg.Pool {
  /** Ends every connection, in use or not. Otherwise each that has died silently would cost a query its timeout. */
  dropConnections(): void;
}

export function createPool(url: string, log: Logger, kind: "engine" | "general"): Pool {
  const { settings, timeouts } = SESSIONS[kind];
  const options: ConnectionOptions = {
    url,
    name: `signalbox ${kind}`,
    types,
    // Lets BEGIN travel with the first statement, and COMMIT with the last.
    pipeline: kind === "engine",
    // The setting `signalbox.pool` lets the readiness check see that a session is still the one that was prepared.
    prepare: (connection) =>
      prepareSession(connection, { timeouts, settings: { ...settings, "signalbox.pool": kind } }),
  };
  const pool = new pg.Pool({
    Client: Connection.bind(null, options),
    max: 10,
    connectionTimeoutMillis: 10_000,
    idleTimeoutMillis: 300_000,
  });
  const clients = new Set<pg.PoolClient>();
  pool.on("error", (error) => log.debug({ err: error }, "an idle database connection ended"));
  pool.on("connect", (client) => {
    clients.add(client);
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
  // The name is set afterwards, because `pg` copies a configuration object slowly.
  return runQuery(database, Object.assign(new pg.Query(text, values), { name }));
}

/** Whether the database, and not the request, is at fault: it is unreachable, restarting, full or too slow. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  if (error instanceof Unreachable) return true;
  if (error instanceof pg.DatabaseError) return /^(08|25|40|53|57|58)/.test(error.code ?? "");
  const code = (error as NodeJS.ErrnoException).code ?? "";
  return (
    /^(ECONN|EPIPE|ETIMEDOUT|ENOENT|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|P100|P1017|P2024|P2028)/.test(code) ||
    /cannot reach the database|connection (terminated|error)|^(ConnectionClosed|SocketTimeout|DatabaseNotReachable)$|closed the connection|\btimeout\b|not queryable|the database system is|terminating connection|no space left/i.test(
      error.message,
    )
  );
}

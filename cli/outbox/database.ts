import pg from "pg";
import { Connection } from "../../common/postgres/connection.ts";
import { readUrl, splitOptions, type UrlParameters } from "../../common/postgres/read-url.ts";

export const literal = pg.escapeLiteral;

const UNDEFINED_TABLE = "42P01";
const UNDEFINED_COLUMN = "42703";

export function idArray(ids: number[]): string {
  return `'{${ids.join()}}'::bigint[]`;
}

function parametersOf(url: string): UrlParameters {
  try {
    return readUrl(url);
  } catch (error) {
    throw new Error(`--database-url cannot be used: ${(error as Error).cause ?? error}.`);
  }
}

function explained(error: pg.DatabaseError): Error {
  if (error.code === UNDEFINED_TABLE)
    return new Error("The database has no table signalbox_outbox. Make it with `signalbox outbox install`.");
  if (error.code === UNDEFINED_COLUMN)
    return new Error(
      `The table signalbox_outbox is not the one that \`signalbox outbox install\` makes: ${error.message}.`,
    );
  return error;
}

/**
 * The application's database. Each transaction is sent whole, as one text, and leaves nothing in its session. So it
 * works through any pooler, and a relay that freezes cannot be holding a lock that others wait for.
 */
export class Database {
  readonly #pool: pg.Pool;
  readonly #settings: string;

  /** `timeoutMs` is how long a statement may go unanswered. */
  constructor(url: string, timeoutMs?: number) {
    const { options, schema } = parametersOf(url);
    const settings = { ...splitOptions(options).settings, ...(schema && { search_path: pg.escapeIdentifier(schema) }) };
    this.#settings = Object.entries(settings)
      .map(([name, value]) => `select set_config(${literal(name)}, ${literal(value)}, true);`)
      .join("");
    const Client = Connection.bind(null, { url, name: "signalbox outbox", query_timeout: timeoutMs });
    this.#pool = new pg.Pool({ Client, max: 8 }).on("error", () => undefined);
  }

  /** Runs the statements as one transaction, and gives the rows of the last. */
  async run<Row>(statements: string): Promise<Row[]> {
    // A statement that follows a lock must see what the lock's last holder committed, whatever the database's default.
    const text = `set transaction isolation level read committed; ${this.#settings} ${statements}`;
    const results: unknown = await this.#pool.query(text).catch((error: pg.DatabaseError) => {
      throw explained(error);
    });
    return (results as pg.QueryResult[]).at(-1)?.rows as Row[];
  }

  /** The same with plans pinned to indexes, since the statistics of a table that fills and empties are always stale. */
  runPinned<Row>(statements: string): Promise<Row[]> {
    return this.run(`
      set local enable_seqscan = off; set local enable_bitmapscan = off; set local jit = off;
      set local max_parallel_workers_per_gather = 0; set local lock_timeout = '5s'; ${statements}`);
  }

  close(): Promise<void> {
    return this.#pool.end();
  }
}

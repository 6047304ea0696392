import pg from "pg";
import { guardLogin } from "./guard-login.ts";
import { readUrl, splitOptions, type UrlParameters } from "./read-url.ts";
import { type Route, routesOf } from "./routes.ts";

const WANTED_SERVER: Record<string, string> = {
  "read-write": "select current_setting('transaction_read_only') = 'off' as fits",
  primary: "select not pg_is_in_recovery() as fits",
};

export interface ConnectionOptions extends Pick<pg.ClientConfig, "types" | "pipeline" | "query_timeout"> {
  url: string;
  /** Shown in `pg_stat_activity`, unless the URL has an `application_name`. */
  name: string;
  /** For each host, unless the URL has a `connect_timeout`. By default 10. */
  connectSeconds?: number;
  /** Runs on the new connection before anything else, within the time allowed for connecting. */
  prepare?: (connection: Connection) => Promise<void>;
}

/** No host of the URL gave a connection that can be used. */
export class Unreachable extends Error {}

function reasonOf({ message, code }: NodeJS.ErrnoException): string {
  return (message || `${code}`).replace(/\.$/, "").split("\n")[0] ?? "";
}

/**
 * A client that connects as `psql` does. Left to itself, node-postgres knows one host, reads every `sslmode` as
 * `verify-full`, and never falls back. Once connected this is an ordinary client, with nothing added to a query.
 */
export class Connection extends pg.Client {
  parameters: UrlParameters = {};
  /** The host that answered. */
  route: Route | undefined;
  readonly #options: ConnectionOptions;

  constructor(options: ConnectionOptions) {
    super({ sslnegotiation: "postgres" });
    this.#options = options;
  }

  override connect(): Promise<this>;
  override connect(callback: (error: Error) => void): void;
  override connect(callback?: (error: Error) => void): Promise<this> | undefined {
    if (!callback) return this.#open();
    this.#open().then(() => (callback as () => void)(), callback);
    return undefined;
  }

  async #open(): Promise<this> {
    // Read each time, so that renewed certificates and passwords are used without a restart.
    this.parameters = readUrl(this.#options.url);
    const failures: string[] = [];
    for (const route of routesOf(this.parameters)) {
      const reasons = new Set<string>();
      for (const attempt of route.attempts) {
        const failure = await this.#try(attempt);
        if (!failure) return Object.assign(this, { route });
        const onlyLacksTls = failure.error.message.includes("does not support SSL") && route.attempts.length > 1;
        if (!onlyLacksTls) reasons.add(reasonOf(failure.error));
        if (failure.final) break;
      }
      failures.push(`${route.host}:${route.port}: ${[...reasons].join("; ")}`);
    }
    throw new Unreachable(`Cannot reach the database at ${failures.join("; nor at ")}.`);
  }

  /** A failure is final for its host if turning TLS on or off could not mend it. */
  async #try(attempt: pg.ClientConfig): Promise<{ error: NodeJS.ErrnoException; final: boolean } | undefined> {
    this.#reset(attempt);
    const { connection, parameters } = this;
    guardLogin(this, parameters);
    const given = Number(parameters.connect_timeout);
    const seconds = given > 0 ? given : (this.#options.connectSeconds ?? 10);
    let final = true;
    connection.once("connect", () => {
      final = false;
    });
    const timer = setTimeout(() => {
      final = true;
      connection.stream.destroy(new Error(`no answer before the timeout of ${seconds} s`));
    }, seconds * 1000);
    try {
      await super.connect();
      final = true;
      const test = WANTED_SERVER[parameters.target_session_attrs ?? "any"];
      if (test && !(await this.query<{ fits: boolean }>(test)).rows[0]?.fits) throw new Error("it is read-only");
      await this.#options.prepare?.(this);
      return undefined;
    } catch (error) {
      connection.removeAllListeners().on("error", () => undefined);
      connection.stream.destroy();
      // Of the server's own refusals, only those of the login (class 28) and a pooler's (08) can depend on TLS.
      const refused = error instanceof pg.DatabaseError && !/^(28|08)/.test(error.code ?? "");
      return { error: error as NodeJS.ErrnoException, final: final || refused };
    } finally {
      clearTimeout(timer);
    }
  }

  /** A client can connect only once, and a pool holds on to this one. So each attempt takes over a new client's state. */
  #reset(attempt: pg.ClientConfig): void {
    const { types, pipeline, query_timeout, name } = this.#options;
    const application_name = this.parameters.application_name ?? name;
    const fresh = new pg.Client({ ...attempt, types, pipeline, query_timeout, application_name });
    // Set afterwards, or the client would put PGOPTIONS in the place of an empty text.
    Reflect.get(fresh, "connectionParameters").options = splitOptions(this.parameters.options).rest;
    Object.assign(this, fresh, { password: attempt.password });
    // A connection that dies fails its next query. Unheard, the event would end the process.
    this.on("error", () => undefined);
  }
}

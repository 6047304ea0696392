import { createTenant } from "../server/catalog/create-tenant.ts";
import { checkInvariants } from "../server/engine/messages/check-invariants.ts";
import { createToken } from "../server/identity/tenants/create-token.ts";
import { FULL_ACCESS, type Grant } from "../server/identity/tenants/grants.ts";
import type { Scope } from "../server/identity/tenants/scope.ts";
import type { Services } from "../server/interfaces/api/services.ts";
import { type Server, startServer } from "../server/main.ts";
import { systemClock } from "../server/platform/clock.ts";
import { type ProcessRole, readConfig } from "../server/platform/config.ts";
import { keyringOf, openKeyring } from "../server/platform/keyring.ts";
import { freePort } from "./free-port.ts";
import { Receiver } from "./receiver.ts";
import { TenantClient } from "./tenant-client.ts";
import { TestClock } from "./test-clock.ts";
import { createDatabase } from "./test-database.ts";

export const TEST_SECRET = "a secret that only tests use, long enough";

interface Options {
  /** Read each time that a server starts. */
  env?: Record<string, string>;
  /** Shared with another world, or "real" where outside programs take part. */
  clock?: TestClock | "real";
  /** Changes the database before the first server starts. */
  prepare?: (databaseUrl: string, receiverUrl: string) => Promise<void>;
}

/** One installation: a database, a server, a tenant and a receiver. When it ends, the stored invariants must hold. */
export class World extends TenantClient {
  readonly clock: TestClock;
  readonly servers: Server[];
  readonly scope: Scope;
  readonly databaseUrl: string;
  readonly #start: (role: ProcessRole, port?: number) => Promise<Server>;
  readonly #database: AsyncDisposable;

  private constructor(parts: Awaited<ReturnType<typeof assemble>>) {
    super(() => `http://127.0.0.1:${parts.servers[0]?.port}`, parts.token, parts.receiver);
    this.clock = parts.clock;
    this.servers = parts.servers;
    this.scope = parts.scope;
    this.databaseUrl = parts.database.url;
    this.#start = parts.start;
    this.#database = parts.database;
  }

  static async create(options: Options): Promise<World> {
    return new World(await assemble(options));
  }

  get services(): Services {
    return (this.servers[0] as Server).services;
  }

  /** Until nothing more can happen without time passing or a held request being answered. It waits for held requests. */
  async runUntilIdle(): Promise<void> {
    for (let before = -1; ; ) {
      for (const { services } of this.servers) if (services.config.role !== "web") await services.sweep.run();
      do await Promise.all(this.servers.map(({ services }) => services.activity.idle()));
      while (this.servers.some(({ services }) => services.activity.busy));
      const { rows } = await this.services.pool.query<{ sum: number }>(
        "select coalesce(sum(revision), 0)::int8 as sum from queue_state",
      );
      if (rows[0]?.sum === before) return;
      before = rows[0]?.sum ?? 0;
    }
  }

  /** Finishes what can be done now, jumps the clock, and does what that has made due. */
  async advance(seconds: number): Promise<void> {
    await this.runUntilIdle();
    this.clock.advance(seconds * 1000);
    await this.runUntilIdle();
  }

  /** Another server on the same database. Gives the tenant as seen through it. */
  async addProcess(role: ProcessRole = "all"): Promise<TenantClient> {
    const server = await this.#start(role);
    this.servers.push(server);
    return new TenantClient(() => `http://127.0.0.1:${server.port}`, this.token, this.receiver);
  }

  /** Stops a server, by default the first, and starts it again on the same port. */
  async restart(role: ProcessRole = "all", index = 0): Promise<void> {
    const server = this.servers[index] as Server;
    await server.stop();
    this.servers[index] = await this.#start(role, server.port);
  }

  async addTenant(name: string): Promise<TenantClient> {
    return this.withToken(FULL_ACCESS, await createTenant(this.services, name, "test"));
  }

  async withToken(grants: Grant[], scope = this.scope): Promise<TenantClient> {
    const { token } = await createToken(this.services, scope, { name: "test", grants, expiresAt: null });
    return new TenantClient(() => this.url, token, this.receiver);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _database = this.#database;
    await this.receiver[Symbol.asyncDispose]();
    const { faults } = await checkInvariants(this.services.pool).finally(() =>
      Promise.all(this.servers.map((server) => server.stop())),
    );
    if (faults.length > 0) throw new Error(`Stored invariants do not hold:\n${faults.join("\n")}`);
  }
}

async function assemble({ env, clock: given, prepare }: Options) {
  const database = await createDatabase();
  const receiver = await Receiver.start();
  await prepare?.(database.url, receiver.url);
  const clock = given instanceof TestClock ? given : new TestClock();
  const start = async (role: ProcessRole, wanted?: number): Promise<Server> => {
    const port = wanted ?? (await freePort());
    const { SIGNALBOX_SECRET: secret, SIGNALBOX_PREVIOUS_SECRET: previousSecret } = env ?? {};
    const databaseUrl = database.url;
    const keyring = secret ? await openKeyring({ databaseUrl, secret, previousSecret }) : keyringOf(TEST_SECRET);
    const installation = { databaseUrl, keyring, role };
    const environment = {
      SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8",
      SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "127.0.0.0/8",
      SIGNALBOX_LOG_LEVEL: "error",
      ...env,
    };
    const config = readConfig({ ...installation, localUrl: `http://127.0.0.1:${port}` }, environment);
    return startServer(config, { host: "127.0.0.1", port }, given === "real" ? systemClock : clock);
  };
  const server = await start("all");
  const scope = await createTenant(server.services, "acme", "test");
  const { token } = await createToken(server.services, scope, { name: "test", grants: FULL_ACCESS, expiresAt: null });
  return { database, clock, start, servers: [server], scope, token, receiver };
}

export function createWorld(options: Options = {}): Promise<World> {
  return World.create(options);
}

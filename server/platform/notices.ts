import { EventEmitter } from "node:events";
import type { Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import type pg from "pg";
import { Connection } from "../../common/postgres/connection.ts";
import { coalesce } from "./coalesce.ts";
import { fingerprintOf } from "./keyring.ts";
import type { Platform } from "./platform.ts";
import { CHANNEL, lockSpace } from "./postgres/schema.ts";
import { prepareSession } from "./postgres/session.ts";

/**
 * - `lane`: these lanes have work. `readable`: readers can take something from these queues.
 * - `arrivals`: these queues have arrival rows. `lanesHeld`: a worker's process id, and how many lanes it holds.
 * - `due`: these queues need a commit now. `settings`: these tenants changed their settings.
 * - `endpoint`: the breaker or the limits of these endpoints changed. `secret`: the installation has a new one.
 */
export type Topic =
  "laneJobs" | "lane" | "arrivals" | "lanesHeld" | "readable" | "due" | "settings" | "endpoint" | "secret";

/** A payload holds 8,000 bytes, and an id with its comma at most 11. */
const IDS_PER_NOTIFY = 700;
const PROBE_INTERVAL_MS = 1000;
const PROBE_TIMEOUT_MS = 4000;

/**
 * A process holds one presence lock to show that it is alive, and one for each of the installation's secrets that it
 * has.
 */
function presenceLock(secret?: string): string {
  return lockSpace(secret === undefined ? "presence" : `secret ${fingerprintOf(secret).slice(0, 8)}`);
}

type Host = Pick<Platform, "config" | "log" | "activity" | "pool" | "enginePool" | "processId">;

/**
 * Hints between processes, by LISTEN and NOTIFY. A hint may be lost; the sweep is the guarantee.
 * The listening connection also holds this process's presence lock, which PostgreSQL frees when the process dies.
 */
export class Notices {
  readonly #host: Host;
  readonly #emitter = new EventEmitter<Record<Topic, [ids: number[]]>>().setMaxListeners(0);
  readonly #unsent = new Map<Topic, Set<number>>();
  readonly #flush: () => Promise<void>;
  readonly #probe: () => Promise<void>;
  #client: pg.Client | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#flush = coalesce(host, "notifying other processes", () => this.#send());
    this.#probe = coalesce(host, "listening to other processes", () => this.#listen());
  }

  get listening(): boolean {
    return this.#client !== undefined;
  }

  async start(): Promise<void> {
    this.#timer = setInterval(this.#probe, PROBE_INTERVAL_MS);
    await this.#probe();
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#probe();
    this.#drop();
  }

  on(topic: Topic, listener: (ids: number[]) => void): void {
    this.#emitter.on(topic, listener);
  }

  /** Tells this process at once, and the others soon. Call it after a commit: NOTIFY takes a database-wide lock. */
  publish(topic: Topic, ids: number[], reach: "here" | "everywhere" = "everywhere"): void {
    this.#emitter.emit(topic, ids);
    if (reach === "here") return;
    const unsent = this.#unsent.get(topic) ?? new Set();
    for (const id of ids) unsent.add(id);
    this.#unsent.set(topic, unsent);
    void this.#flush();
  }

  /** The processes that are connected now, or those of them that have this secret. */
  async liveProcesses(secret?: string): Promise<Set<number>> {
    const { rows } = await this.#host.pool.query<{ id: number }>(
      `select objid::int8 as id from pg_locks
       where locktype = 'advisory' and classid = ${presenceLock(secret)} and objsubid = 2
         and database = (select oid from pg_database where datname = current_database())`,
    );
    return new Set(rows.map((row) => row.id));
  }

  async #send(): Promise<void> {
    const payloads = [...this.#unsent].flatMap(([topic, unsent]) => {
      const ids = [...unsent];
      return Array.from({ length: Math.max(1, Math.ceil(ids.length / IDS_PER_NOTIFY)) }, (_, part) =>
        JSON.stringify([this.#host.processId, topic, ids.slice(part * IDS_PER_NOTIFY, (part + 1) * IDS_PER_NOTIFY)]),
      );
    });
    this.#unsent.clear();
    await this.#host.pool.query({
      name: "notify",
      text: `select pg_notify(${CHANNEL}, payload) from unnest($1::text[]) payload`,
      values: [payloads],
    });
  }

  /** Only a query can tell a quiet connection from one that died silently. */
  async #check(client: pg.Client): Promise<void> {
    const socket = client.connection.stream as Socket;
    const { bytesRead } = socket;
    await client.query("select 1").catch(async ({ message }: Error) => {
      const silent = message.includes("timeout");
      // If this process itself was stalled, the timeout can fire before it has read an answer that has already arrived.
      await setImmediate();
      if (silent && socket.bytesRead > bytesRead) return;
      this.#drop();
      // What silenced this connection has probably silenced the others.
      if (silent) for (const pool of [this.#host.pool, this.#host.enginePool]) pool.dropConnections();
    });
  }

  async #listen(): Promise<void> {
    if (this.#client) await this.#check(this.#client);
    if (this.#client || !this.#timer) return;
    const client = await new Connection({
      url: this.#host.config.databaseUrl,
      name: "signalbox notices",
      connectSeconds: 5,
      query_timeout: PROBE_TIMEOUT_MS,
      prepare: prepareSession,
    }).connect();
    client.on("error", () => {
      if (this.#client === client) this.#drop();
    });
    client.on("notification", ({ payload }) => {
      const [sender, topic, ids] = JSON.parse(payload ?? "[]") as [number, Topic, number[]];
      if (sender !== this.#host.processId) this.#emitter.emit(topic, ids);
    });
    try {
      const { rows } = await client.query<{ channel: string }>(`select ${CHANNEL} as channel`);
      // Shared, because the server may still hold the lock of a connection that died silently.
      const locks = [...this.#host.config.keyring.all.map(presenceLock), presenceLock()].map(
        (lock) => `pg_advisory_lock_shared(${lock}, ${this.#host.processId})`,
      );
      await client.query(`listen ${rows[0]?.channel}; select ${locks.join()}`);
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
    this.#client = client;
  }

  #drop(): void {
    this.#client?.connection.stream.destroy();
    this.#client = undefined;
  }
}

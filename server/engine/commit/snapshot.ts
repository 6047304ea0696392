import type { Catalogs } from "../../catalog/catalogs.ts";
import type { Queryable } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import type { CommitContext } from "./commit-context.ts";
import type { Query, QueueKey } from "./query.ts";
import { type LockMode, loadStates, type StoredState } from "./stored-state.ts";

type AnyQuery = Query<QueueKey, unknown>;

/**
 * What one attempt at a commit knows of the database. Rows are read only after their queue's revision is known,
 * so if that revision still stands at the write, they were all current.
 */
export class Snapshot {
  /** Queues that may not be given an arrival row in this attempt. */
  readonly direct: ReadonlySet<number>;
  /** The idempotency keys that were taken to be new without a read. The write checks that they are. */
  readonly guessedNew = new Map<string, QueueKey & { key: string }>();
  readonly #cache: CommitContext["cache"];
  readonly #catalogs: Catalogs;
  /** Null where the row is gone, with its tenant. */
  readonly #states = new Map<number, StoredState | null>();
  readonly #rows = new Map<AnyQuery, Map<string, unknown[]>>();
  readonly #goneTenants = new Set<number>();
  #lackingTenants = new Set<number>();
  #lackingStates = new Map<number, number>();
  #lackingRows = new Map<AnyQuery, Map<string, QueueKey>>();

  constructor({ cache, catalogs }: CommitContext, direct: ReadonlySet<number>) {
    this.direct = direct;
    this.#cache = cache;
    this.#catalogs = catalogs;
  }

  /** Whether the plan that was just made asked for something unknown, and so was only a rehearsal. */
  get lacking(): boolean {
    return this.#lackingTenants.size + this.#lackingStates.size + this.#lackingRows.size > 0;
  }

  needCatalog(tenantId: number): void {
    if (this.#goneTenants.has(tenantId)) throw new Refusal("unauthenticated", "The tenant has been deleted.");
    this.#lackingTenants.add(tenantId);
  }

  state(tenantId: number, id: number): StoredState | undefined {
    let stored = this.#states.get(id);
    if (stored === null) throw new Refusal("not_found", "The queue has been deleted.");
    if (stored) return stored;
    stored = this.#cache.get(id);
    if (stored) this.#states.set(id, stored);
    else this.#lackingStates.set(id, tenantId);
    return stored;
  }

  rows<Key extends QueueKey, Row>(query: Query<Key, Row>, key: Key): Row[] | undefined {
    const name = `${key.queueId} ${query.identify(key)}`;
    const rows = this.#rows.get(query)?.get(name);
    if (!rows) this.#lackingRows.set(query, (this.#lackingRows.get(query) ?? new Map()).set(name, key));
    return rows as Row[] | undefined;
  }

  /** Returns the queues that it could not get. */
  async loadStates(database: Queryable, queues: Map<number, number>, lock: LockMode): Promise<number[]> {
    for (const stored of await loadStates(database, queues, lock)) {
      const { id } = stored.state;
      this.#states.set(id, stored);
      // The state is cached even if it is older than the cached one, since a failover can take the database back in
      // time.
      this.#cache.set(id, stored);
    }
    return [...queues.keys()].filter((id) => !this.#states.has(id));
  }

  /** Fetches what was lacking: settings first, then states, then rows, since each decides what is asked of the next. */
  async supply(database: Queryable): Promise<void> {
    const [tenants, states, rows] = [this.#lackingTenants, this.#lackingStates, this.#lackingRows];
    this.#lackingTenants = new Set();
    this.#lackingStates = new Map();
    this.#lackingRows = new Map();
    if (tenants.size > 0) return this.reload(tenants);
    if (states.size > 0) {
      for (const id of await this.loadStates(database, states, "none")) this.#states.set(id, null);
      return;
    }
    for (const [query, keys] of rows) {
      const found = await query.fetch(database, [...keys.values()]);
      const known = this.#rows.get(query) ?? new Map<string, unknown[]>();
      this.#rows.set(query, known);
      [...keys.keys()].forEach((name, index) => void known.set(name, found[index] ?? []));
    }
  }

  async reload(tenantIds: Iterable<number>): Promise<void> {
    const reloads = [...tenantIds].map((id) =>
      this.#catalogs.fresh(id).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        this.#goneTenants.add(id);
      }),
    );
    await Promise.all(reloads);
  }
}

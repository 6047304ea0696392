import { Quotas } from "../identity/tenants/quotas.ts";
import type { Scope } from "../identity/tenants/scope.ts";
import { invalidToken } from "../identity/tenants/token-cache.ts";
import { Refusal } from "../platform/errors.ts";
import { Entries } from "./entries.ts";
import { type CountQuota, type Definition, type Index, type Kind, keyOf, type Lookup, type Ref } from "./kinds.ts";
import { describeMissing } from "./missing.ts";
import { type Endpoint, webhookOf } from "./webhook-of.ts";

export interface TenantFacts {
  name: string;
  version: number;
  /** When the database server that this was read from started. */
  serverStart: number;
  suspended: boolean;
  quotas: Quotas;
  /** The private networks that the operator has opened to this tenant alone. */
  networks: string[];
  tokenIds: ReadonlySet<string>;
}

/** A tenant's settings at one version. It is brought up to date in place, so do not hold its answers across an await. */
export class Catalog implements Lookup {
  readonly tenantId: number;
  tenant: TenantFacts = {
    name: "",
    version: -1,
    serverStart: 0,
    suspended: false,
    quotas: Quotas.parse({}),
    networks: [],
    tokenIds: new Set(),
  };
  readonly #live = new Entries<Definition>();
  readonly #byId = new Map<number, Definition>();
  #derived = new Map<unknown, unknown>();

  constructor(tenantId: number) {
    this.tenantId = tenantId;
  }

  get version(): number {
    return this.tenant.version;
  }

  /** Of every kind. */
  get size(): number {
    return this.#live.size;
  }

  get objectCount(): number {
    return this.size - this.countAgainst("customers") - this.countAgainst("subscriptions");
  }

  countAgainst(quota: CountQuota): number {
    return quota === "objects"
      ? this.objectCount
      : this.#live.count(quota === "customers" ? "customer" : "subscription");
  }

  advance(tenant: TenantFacts, changed: Definition[]): void {
    this.tenant = tenant;
    this.#derived = new Map();
    for (const definition of changed) {
      const { kind, name, manager } = definition;
      const before = this.#byId.get(definition.id);
      // The object was deleted and renamed to free its name (see `retireNames`), and this process missed the deletion.
      if (before && before.name !== name && this.find(kind, before.name, manager) === before)
        this.#live.set(kind, keyOf(kind, before.name, manager), undefined);
      this.#byId.set(definition.id, definition);
      this.#live.set(kind, keyOf(kind, name, manager), definition.deleted ? undefined : definition);
    }
  }

  /** Drops the objects whose rows are gone. One may still seem live, if this process never heard of its deletion. */
  keepOnly(ids: ReadonlySet<number>): void {
    for (const { id, kind, name, manager, deleted } of this.#byId.values()) {
      if (ids.has(id)) continue;
      this.#byId.delete(id);
      if (!deleted) this.#live.set(kind, keyOf(kind, name, manager), undefined);
    }
  }

  find<K extends Kind>(kind: K, name: string, manager?: string): Definition<K> | undefined {
    return this.#live.find(kind, keyOf(kind, name, manager)) as Definition<K> | undefined;
  }

  get<K extends Kind>(kind: K, ref: Ref): Definition<K> {
    const found = this.find(kind, ref.name, ref.manager);
    if (!found) throw new Refusal("not_found", describeMissing(this, kind, ref));
    return found;
  }

  all<K extends Kind>(kind: K): Definition<K>[] {
    return this.#live.all(kind) as Definition<K>[];
  }

  where<K extends Kind>(index: Index<K>, group: string): Definition<K>[] {
    return [...(this.#live.group(index, group)?.values() ?? [])] as Definition<K>[];
  }

  /** The first few of a group, at no cost for the rest. */
  first<K extends Kind>(index: Index<K>, group: string, most: number): Definition<K>[] {
    return [...(this.#live.group(index, group)?.values().take(most) ?? [])] as Definition<K>[];
  }

  count(index: Index, group: string): number {
    return this.#live.group(index, group)?.size ?? 0;
  }

  any(index: Index, group: string): boolean {
    return this.#live.group(index, group) !== undefined;
  }

  /** Finds deleted objects too, for as long as history refers to them. */
  byId<K extends Kind>(kind: K, id: number): Definition<K> | undefined {
    const found = this.#byId.get(id);
    return found?.kind === kind ? (found as Definition<K>) : undefined;
  }

  /** What the calls that history and deliveries name by this id go to: an endpoint, or a subscription's webhook. */
  endpoint(id: number): Endpoint | undefined {
    const found = this.#byId.get(id);
    if (found?.kind === "subscription") return webhookOf(found as Definition<"subscription">);
    return found?.kind === "endpoint" ? (found as Endpoint) : undefined;
  }

  /** Computes `derive(this)` once for each version. Pass the same function each time. Not for a message's path. */
  derived<T>(derive: (catalog: Catalog) => T): T {
    if (!this.#derived.has(derive)) this.#derived.set(derive, derive(this));
    return this.#derived.get(derive) as T;
  }

  /** Like `derived`, for one object, so that after a change only the objects in use are worked out again. */
  derivedFor<D extends Definition, T>(derive: (catalog: Catalog, definition: D) => T, definition: D): T {
    let known = this.#derived.get(derive) as Map<number, T> | undefined;
    if (!known) {
      known = new Map();
      this.#derived.set(derive, known);
    }
    let value = known.get(definition.id);
    if (value === undefined) {
      // The caller may hold an earlier revision.
      value = derive(this, (this.#byId.get(definition.id) ?? definition) as D);
      known.set(definition.id, value);
    }
    return value;
  }

  /** Refuses a revoked token and a suspended tenant. */
  admit({ actor }: Scope): void {
    if (actor.type === "token" && !this.tenant.tokenIds.has(actor.id)) throw invalidToken();
    if (this.tenant.suspended) {
      throw new Refusal("tenant_suspended", `The operator has suspended the tenant "${this.tenant.name}".`);
    }
  }
}

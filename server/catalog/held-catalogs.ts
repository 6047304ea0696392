import { LRUCache } from "lru-cache";
import type { Catalog } from "./catalog.ts";

/** Five tenants at the default quota of objects, or ten thousand small ones. */
const MOST_OBJECTS = 500_000;
/** What a catalog with no objects counts for. */
const OVERHEAD_OBJECTS = 40;

/**
 * Keeps the catalogs that were used last. One that something else still refers to, such as an endpoint's limits, is
 * found here too: there is never a second catalog for its tenant, which would leave the first out of date.
 */
export class HeldCatalogs {
  readonly #recent: LRUCache<number, Catalog>;
  readonly #all = new Map<number, WeakRef<Catalog>>();
  readonly #collected = new FinalizationRegistry<number>((tenantId) => {
    if (!this.has(tenantId)) this.#all.delete(tenantId);
  });

  constructor(maxSize = MOST_OBJECTS) {
    // However large a tenant is, it leaves room for others, since one commit needs the catalogs of several.
    const sizeCalculation = ({ size }: Catalog): number => Math.min(OVERHEAD_OBJECTS + size, maxSize >> 2);
    this.#recent = new LRUCache({ maxSize, sizeCalculation });
  }

  has(tenantId: number): boolean {
    return this.#all.get(tenantId)?.deref() !== undefined;
  }

  get(tenantId: number): Catalog | undefined {
    const recent = this.#recent.get(tenantId);
    if (recent) return recent;
    this.resized(tenantId);
    return this.#recent.get(tenantId);
  }

  set(tenantId: number, catalog: Catalog): void {
    this.#all.set(tenantId, new WeakRef(catalog));
    this.#collected.register(catalog, tenantId);
    this.resized(tenantId);
  }

  /** Counts the catalog at its present size, as the one that was used last. */
  resized(tenantId: number): void {
    this.#recent.delete(tenantId);
    const catalog = this.#all.get(tenantId)?.deref();
    if (catalog) this.#recent.set(tenantId, catalog);
  }

  delete(tenantId: number): void {
    this.#recent.delete(tenantId);
    this.#all.delete(tenantId);
  }
}

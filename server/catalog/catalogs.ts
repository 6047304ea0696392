import { Quotas } from "../identity/tenants/quotas.ts";
import { rowsOf } from "../platform/database.ts";
import { Refusal } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import { Catalog } from "./catalog.ts";
import { HeldCatalogs } from "./held-catalogs.ts";
import type { Definition } from "./kinds.ts";
import { loadCatalog, valuesFor } from "./load-catalog.sql.ts";

export interface CatalogRow {
  name: string;
  version: number;
  serverStart: number;
  /** The version that `changed` follows on from, or -1 if that is every object. */
  since: number;
  /** The database's version is lower than the one that was held. */
  wentBack: boolean;
  suspended: boolean;
  quotas: unknown;
  networks: string[];
  tokenIds: string[];
  changed: Definition[];
  /** Of all the objects that still have a row, if any has lost it since the version held. */
  remainingIds: number[] | null;
}

export function tenantGone(): Refusal {
  return new Refusal("unauthenticated", "The tenant has been deleted.");
}

/** The catalogs that this process has loaded. */
export class Catalogs {
  readonly #platform: Platform;
  readonly #held = new HeldCatalogs();

  constructor(platform: Platform) {
    this.#platform = platform;
    platform.notices.on("settings", (tenantIds) => {
      for (const id of tenantIds)
        if (this.#held.has(id)) platform.activity.track(this.fresh(id)).catch(() => undefined);
    });
  }

  /**
   * The catalog as this process has it, which may be out of date or still empty. That is good enough for planning a
   * commit, which checks the version.
   */
  cached(tenantId: number): Catalog {
    let catalog = this.#held.get(tenantId);
    if (!catalog) {
      catalog = new Catalog(tenantId);
      this.#held.set(tenantId, catalog);
    }
    return catalog;
  }

  /** Includes every change that was answered before the call. It reads only what changed. */
  async fresh(tenantId: number): Promise<Catalog> {
    const catalog = this.cached(tenantId);
    const [row] = await rowsOf<CatalogRow>(this.#platform.pool, loadCatalog, valuesFor(catalog));
    return this.advance(catalog, row);
  }

  advance(catalog: Catalog, row: CatalogRow | undefined): Catalog {
    if (!row) {
      this.#held.delete(catalog.tenantId);
      throw tenantGone();
    }
    const { changed, remainingIds, quotas, tokenIds, since, wentBack, ...tenant } = row;
    const sameServer = row.serverStart === catalog.tenant.serverStart;
    // Answers can overtake each other, so one that is merely older is ignored.
    const newer = row.version > catalog.version;
    if (since < 0 ? newer || wentBack || !sameServer : newer && sameServer && since <= catalog.version) {
      if (since < 0) catalog.keepOnly(new Set());
      else if (remainingIds) catalog.keepOnly(new Set(remainingIds));
      catalog.advance({ ...tenant, quotas: Quotas.parse(quotas), tokenIds: new Set(tokenIds) }, changed);
      this.#held.resized(catalog.tenantId);
    }
    return catalog;
  }
}

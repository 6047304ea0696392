import type { Catalog } from "../../catalog/catalog.ts";
import type { Engine } from "../../engine/engine.ts";
import { Refusal } from "../../platform/errors.ts";

/** Undefined for a tenant that has just been deleted. */
export function catalogIfAny({ catalogs }: Engine, tenantId: number): Promise<Catalog | undefined> {
  return catalogs.fresh(tenantId).catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
}

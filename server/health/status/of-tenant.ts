import type { Catalog } from "../../catalog/catalog.ts";
import { storedBytes } from "../../identity/tenants/stored-bytes.ts";
import type { Platform } from "../../platform/platform.ts";
import { SAMPLE_MS } from "../metrics/steps.ts";
import type { Condition } from "./states.ts";
import { counted } from "./wording.ts";

const NEAR = 0.9;

/** Measuring reads a row for each queue, so all who look within one period of sampling share a measurement. */
const measured = new WeakMap<Catalog, { at: number; bytes: number }>();

async function bytesStored({ pool, clock }: Platform, catalog: Catalog): Promise<number> {
  const known = measured.get(catalog);
  if (known && clock.now() - known.at < SAMPLE_MS) return known.bytes;
  const bytes = await storedBytes(pool, catalog.tenantId);
  measured.set(catalog, { at: clock.now(), bytes });
  return bytes;
}

function usage(used: number, quota: number, noun: string, consequence: string): Condition[] {
  if (used >= quota)
    return [{ state: "atQuota", summary: `It has reached its quota of ${counted(quota, noun)}, so ${consequence}` }];
  const summary = `It has used ${Math.floor((100 * used) / quota)}% of its quota of ${counted(quota, noun)}.`;
  return used >= quota * NEAR ? [{ state: "nearQuota", summary }] : [];
}

/** A suspended tenant needs no condition: every request of its own is refused with that cause. */
export async function tenantConditions(platform: Platform, catalog: Catalog): Promise<Condition[]> {
  const bytes = await bytesStored(platform, catalog);
  const { quotas } = catalog.tenant;
  return [
    ...usage(bytes, quotas.storedBytes, "stored byte", "puts are refused. Shorten a retention, or ask the operator."),
    ...usage(catalog.objectCount, quotas.objects, "object", "no more can be made. Delete some, or ask the operator."),
  ];
}

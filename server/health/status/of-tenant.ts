import { counted } from "../../../common/counted.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { readRefusalTallies } from "../../history/refusals/read-tallies.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import { storedBytes } from "../../identity/tenants/stored-bytes.ts";
import type { ErrorCode } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { SAMPLE_MS } from "../metrics/steps.ts";
import type { Condition } from "./states.ts";

const NEAR = 0.9;
/** For how long after a refusal the tenant counts as at that quota. */
const RECENT_MS = 300_000;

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
export async function tenantConditions(platform: RefusalHost, catalog: Catalog): Promise<Condition[]> {
  const [bytes, { tenant }] = await Promise.all([
    bytesStored(platform, catalog),
    readRefusalTallies(platform, catalog.tenantId, []),
  ]);
  const { quotas } = catalog.tenant;
  const refused = (code: ErrorCode): Condition[] => {
    const tally = tenant?.byCode.find((it) => it.code === code && platform.clock.now() - it.lastAt < RECENT_MS);
    // At its rate, a tenant has some puts accepted and some refused.
    if (!tally || (tally.acceptedSince && code !== "rate_limited")) return [];
    return [{ state: "atQuota", summary: `It has had puts refused. ${tally.cause}`, since: tally.lastAt }];
  };
  // A put is refused if it would pass the quota, so the bytes may stay below it.
  const [noRoom] = refused("quota_exceeded");
  return [
    ...refused("rate_limited"),
    ...(noRoom
      ? [noRoom]
      : usage(bytes, quotas.storedBytes, "stored byte", "puts are refused. Shorten a retention, or ask the operator.")),
    ...(["object", "customer", "subscription"] as const).flatMap((noun) =>
      usage(
        catalog.countAgainst(`${noun}s`),
        quotas[`${noun}s`],
        noun,
        "no more can be made. Delete some, or ask the operator.",
      ),
    ),
  ];
}

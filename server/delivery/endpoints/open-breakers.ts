import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { readBreakers } from "../webhooks/breaker-state.sql.ts";
import { breakerKey, type OpenBreaker } from "../webhooks/breakers.ts";

/** The open breakers of these endpoints or subscriptions. */
export async function openBreakers({ pool }: Platform, catalog: Catalog, ids: number[]): Promise<OpenBreaker[]> {
  const rows = await rowsOf<OpenBreaker>(pool, readBreakers, [ids]);
  return rows.filter((row) => {
    const endpoint = catalog.endpoint(row.endpointId);
    return endpoint && !endpoint.deleted && breakerKey(endpoint) === row.key;
  });
}

export const ShownBreaker = z.object({ openedAt: Time, nextProbeAt: Time, failedProbes: z.int(), cause: z.string() });

export function showBreaker({ openedAt, probeAt, failedProbes, cause }: OpenBreaker): z.infer<typeof ShownBreaker> {
  return { openedAt: isoTime(openedAt), nextProbeAt: isoTime(probeAt), failedProbes, cause };
}

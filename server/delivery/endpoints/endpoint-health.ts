import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { LoggedAttempt } from "../webhooks/attempt-log.ts";
import type { OpenBreaker } from "../webhooks/breakers.ts";
import { openBreakers } from "./open-breakers.ts";
import { readTallies } from "./read-tallies.sql.ts";
import { ShownAttempt, showAttempt } from "./recent-attempts.ts";

type Endpoint = Definition<"endpoint">;

export const EndpointHealth = z.object({
  status: z
    .enum(["paused", "down", "failing", "healthy", "unused"])
    .describe("`down` while the breaker is open; `failing` when the last call failed."),
  breaker: z.object({ openedAt: Time, nextProbeAt: Time, failedProbes: z.int(), cause: z.string() }).nullable(),
  delivered: z.int(),
  failed: z.int(),
  lastDeliveredAt: Time.nullable(),
  lastFailure: ShownAttempt.nullable(),
});
export type EndpointHealth = z.infer<typeof EndpointHealth>;

interface Tally {
  id: number;
  delivered: number;
  failed: number;
  lastDeliveredAt: number | null;
  lastAttempt: LoggedAttempt;
  lastFailure: LoggedAttempt | null;
  /** Up to the number of attempts that are kept. */
  failedInARow: number;
  failingSince: number | null;
}

/** What is known of the calls to an endpoint. There is no tally before the first. */
export interface CallRecord {
  tally?: Tally;
  breaker?: OpenBreaker;
}

function statusOf({ settings }: Endpoint, tally?: Tally, breaker?: OpenBreaker): EndpointHealth["status"] {
  if (settings.paused) return "paused";
  if (breaker) return "down";
  if (!tally) return "unused";
  return tally.lastAttempt.delivered ? "healthy" : "failing";
}

function describeHealth(endpoint: Endpoint, { tally, breaker }: CallRecord): EndpointHealth {
  return {
    status: statusOf(endpoint, tally, breaker),
    breaker: breaker
      ? {
          openedAt: isoTime(breaker.openedAt),
          nextProbeAt: isoTime(breaker.probeAt),
          failedProbes: breaker.failedProbes,
          cause: breaker.cause,
        }
      : null,
    delivered: tally?.delivered ?? 0,
    failed: tally?.failed ?? 0,
    lastDeliveredAt: tally?.lastDeliveredAt ? isoTime(tally.lastDeliveredAt) : null,
    lastFailure: tally?.lastFailure ? showAttempt(tally.lastFailure) : null,
  };
}

/** Reads the records of all these endpoints at once. */
export async function readCallRecords(
  platform: Platform,
  catalog: Catalog,
  ids: number[],
): Promise<(id: number) => CallRecord> {
  const [tallies, breakers] = await Promise.all([
    rowsOf<Tally>(platform.pool, readTallies, [catalog.tenantId, ids]),
    openBreakers(platform, catalog),
  ]);
  const tallyOf = new Map(tallies.map((tally) => [tally.id, tally]));
  const breakerOf = new Map(breakers.map((breaker) => [breaker.endpointId, breaker]));
  return (id) => ({ tally: tallyOf.get(id), breaker: breakerOf.get(id) });
}

/** Gives a function that describes any of these endpoints. */
export async function readHealth(
  platform: Platform,
  catalog: Catalog,
  endpoints: Endpoint[],
): Promise<(endpoint: Endpoint) => EndpointHealth> {
  const recordOf = await readCallRecords(
    platform,
    catalog,
    endpoints.map(({ id }) => id),
  );
  return (endpoint) => describeHealth(endpoint, recordOf(endpoint.id));
}

import type { Catalog } from "../../catalog/catalog.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { LoggedAttempt } from "../webhooks/attempt-log.ts";
import type { OpenBreaker } from "../webhooks/breakers.ts";
import { openBreakers } from "./open-breakers.ts";
import { readTallies } from "./read-tallies.sql.ts";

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

/** Reads the records of all these endpoints at once. */
export async function readCallRecords(
  platform: Platform,
  catalog: Catalog,
  ids: number[],
): Promise<(id: number) => CallRecord> {
  const [tallies, breakers] = await Promise.all([
    rowsOf<Tally>(platform.pool, readTallies, [catalog.tenantId, ids]),
    openBreakers(platform, catalog, ids),
  ]);
  const tallyOf = new Map(tallies.map((tally) => [tally.id, tally]));
  const breakerOf = new Map(breakers.map((breaker) => [breaker.endpointId, breaker]));
  return (id) => ({ tally: tallyOf.get(id), breaker: breakerOf.get(id) });
}

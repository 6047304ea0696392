import type { Endpoint } from "../../catalog/webhook-of.ts";
import type { Caller } from "../../engine/caller.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { closeBreaker } from "../webhooks/breaker-state.sql.ts";
import { breakerKey } from "../webhooks/breakers.ts";
import { auditOn } from "./reveal-secret.ts";

/** Gives whether it was open. */
export async function closeOpenBreaker({ pool, notices }: Platform, endpoint: Endpoint): Promise<boolean> {
  const closed = await rowsOf(pool, closeBreaker, [endpoint.id, breakerKey(endpoint)]);
  if (closed.length > 0) notices.publish("endpoint", [endpoint.id]);
  return closed.length > 0;
}

/** Resumes deliveries without waiting for the next probe. */
export async function resetBreaker(caller: Caller, endpoint: Endpoint): Promise<{ wasOpen: boolean }> {
  const wasOpen = await closeOpenBreaker(caller.services, endpoint);
  if (wasOpen) await auditOn(caller, endpoint, "breakerReset");
  return { wasOpen };
}

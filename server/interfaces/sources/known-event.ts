import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { keyOnRoute } from "../../engine/messages/idempotency-keys.ts";
import { labelOn, type Put } from "../../engine/messages/put-messages.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import type { Platform } from "../../platform/platform.ts";

/**
 * An idempotency key lasts a day and a refused request a week, so the event's message and earlier recoveries are looked
 * for too. A message names its source, and that name is unique only on one manager.
 */
const KNOWN = `
  select exists (
      select from idempotency_key where tenant_id = $1 and queue_id = $2 and key = $3 and expires_at > $4 and queue_version = $9)
    or exists (
      select from message where tenant_id = $1 and correlation_id = $5 and label is not distinct from $10
        and split_part(properties->>'by', ',', 1) = $7 and properties->>'source' = $11)
    or exists (
      select from refused_request where tenant_id = $1 and object_id = $8 and message_id is not null
        and correlation_id = $5 and label is not distinct from $6) as known`;

/** Whether the source has already put this event, as it will have if the provider has sent it again. */
export async function isKnownEvent(
  { pool, clock }: Platform,
  catalog: Catalog,
  source: Definition<"source">,
  { idempotencyKey, correlationId, label }: Put,
): Promise<boolean> {
  if (!idempotencyKey) return false;
  const resolved = resolveName(catalog, source.manager, source.settings.queue);
  const route = resolved.kind === "route" ? resolved : undefined;
  const { rows } = await pool.query<{ known: boolean }>(KNOWN, [
    source.tenantId,
    route?.queue.id,
    route && keyOnRoute(route, idempotencyKey),
    Math.floor(clock.now()),
    correlationId,
    label || null,
    `source ${source.name}`,
    source.id,
    route?.queue.createdVersion,
    route ? labelOn(route, { label }) : label || null,
    source.manager,
  ]);
  return rows[0]?.known === true;
}

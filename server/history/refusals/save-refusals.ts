import { formatAddress } from "../../catalog/names.ts";
import { inTransaction } from "../../platform/in-transaction.ts";
import type { Platform } from "../../platform/platform.ts";
import { BODY_START_BYTES, storable, TENANT_LIMITS } from "./refused.ts";
import { ADD_COUNTS, ADD_REQUESTS, LOCK, MEASURE, TRIM_REQUESTS, TRIM_TALLIES } from "./save-refusals.sql.ts";
import type { Sample, Unsaved } from "./unsaved.ts";

function rowOf({ sender, queue, leadsTo, content, ...sample }: Sample): object {
  return {
    ...sample,
    senderType: sender.type,
    senderId: sender.id,
    senderName: sender.name,
    queue: queue?.name,
    manager: queue?.manager,
    leadsTo: leadsTo && formatAddress(leadsTo),
    label: storable(content.label, 256),
    correlationId: storable(content.correlationId, 256),
    group: storable(content.group, 256),
    size: content.size,
    bodyStart: storable(content.bodyStart, BODY_START_BYTES),
    sealed: content.whole?.sealed,
  };
}

/** Adds to what all processes have written for the tenant, and keeps that within its limits. */
export function saveRefusals({ pool }: Platform, tenantId: number, { counts, samples }: Unsaved): Promise<void> {
  return inTransaction(pool, "begin", async (client) => {
    if ((await client.query(LOCK, [tenantId])).rowCount === 0) return;
    await client.query(ADD_COUNTS, [tenantId, JSON.stringify([...counts.values()])]);
    if (samples.length > 0) {
      const bytes = (["body", "coded"] as const).map((part) => samples.map(({ content }) => content.whole?.[part]));
      await client.query(ADD_REQUESTS, [tenantId, JSON.stringify(samples.map(rowOf)), ...bytes]);
    }
    const [used] = (await client.query<typeof TENANT_LIMITS>(MEASURE, [tenantId])).rows;
    const exceeds = (limit: keyof typeof TENANT_LIMITS): boolean => (used?.[limit] ?? 0) > TENANT_LIMITS[limit];
    if (exceeds("requests") || exceeds("wholeBytes")) await client.query(TRIM_REQUESTS, [tenantId]);
    if (exceeds("tallies")) await client.query(TRIM_TALLIES, [tenantId]);
  });
}

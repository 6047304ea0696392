import type { Pending } from "./operation.ts";

/** Large enough that a commit's fixed cost no longer matters; small enough that we read requests while it runs. */
const BATCH_WEIGHT = 400;
/** With more than this waiting, a tenant's commit takes milliseconds, which others should not have to share. */
const HEAVY_WEIGHT = 150;
const HEAVY_BYTES = 512 * 1024;
const BATCH_BYTES = 8 * 1024 * 1024;

function fits(batch: Pending[]): boolean {
  let [weight, bytes] = [0, 0];
  for (const { operation } of batch) {
    weight += operation.weight ?? 1;
    bytes += operation.bytes ?? 0;
  }
  return weight <= BATCH_WEIGHT && bytes <= BATCH_BYTES;
}

/** The tenants that have much waiting. */
export function heavyTenants(candidates: Pending[]): Set<number> {
  const loads = new Map<number, number>();
  for (const { operation } of candidates) {
    const load = (operation.weight ?? 1) / HEAVY_WEIGHT + (operation.bytes ?? 0) / HEAVY_BYTES;
    loads.set(operation.tenantId, (loads.get(operation.tenantId) ?? 0) + load);
  }
  return new Set(loads.keys().filter((tenantId) => (loads.get(tenantId) ?? 0) > 1));
}

/** All of the candidates if they fit. If not, tenants take turns, each in its own order of arrival. */
export function chooseBatch(candidates: Pending[]): Pending[] {
  if (fits(candidates)) return candidates;
  const lines = [...Map.groupBy(candidates, ({ operation }) => operation.tenantId).values()];
  const batch: Pending[] = [];
  let [weight, bytes] = [0, 0];
  for (let turn = 0; weight < BATCH_WEIGHT && bytes < BATCH_BYTES && batch.length < candidates.length; turn++) {
    for (const line of lines) {
      const pending = line[turn];
      if (!pending || bytes >= BATCH_BYTES) continue;
      batch.push(pending);
      weight += pending.operation.weight ?? 1;
      bytes += pending.operation.bytes ?? 0;
    }
  }
  return batch;
}

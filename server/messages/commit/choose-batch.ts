import type { Pending } from "./operation.ts";

/** Large enough that a commit's fixed cost no longer matters, small enough that it ends in some 30 ms. */
const BATCH_WEIGHT = 2000;
const BATCH_BYTES = 8 * 1024 * 1024;

function fits(batch: Pending[]): boolean {
  let [weight, bytes] = [0, 0];
  for (const { operation } of batch) {
    weight += operation.weight ?? 1;
    bytes += operation.bytes ?? 0;
  }
  return weight <= BATCH_WEIGHT && bytes <= BATCH_BYTES;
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

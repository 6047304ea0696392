import { z } from "zod";
import { text } from "../../catalog/names.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import type { Operation } from "../commit/operation.ts";
import { planOf } from "../commit/plan.ts";
import { type QueueKey, query } from "../commit/query.ts";
import type { Engine } from "../engine.ts";

/**
 * A relay numbers its batches in streams, and begins a stream's next batch only once it has recorded the outcome of the
 * last. So one mark for each stream, written in the put's own commit, is enough to know a repeat however late it comes.
 */

export const OutboxBatch = z.strictObject({
  stream: text(128).min(1).describe("Has one undecided batch at a time."),
  number: z.int().min(0).describe("Higher than that of the stream's last batch."),
  batchId: text(128).min(1).describe("Random, so that a number that is used twice is not taken for a repeat."),
});
export type OutboxBatch = z.infer<typeof OutboxBatch>;

export const BatchOutcome = z
  .enum(["put", "cancelled", "superseded"])
  .describe("`superseded`: the stream has gone on to another batch, and what became of this one is no longer known.");
export type BatchOutcome = z.infer<typeof BatchOutcome>;

export interface OutboxMark extends OutboxBatch {
  tenantId: number;
  put: boolean;
}

const storedMark = query<QueueKey & { stream: string }, Pick<OutboxMark, "number" | "batchId" | "put">>(
  "outbox-mark",
  { stream: "text" },
  `select number, batch_id as "batchId", put from outbox_mark m where m.tenant_id = k.tenant_id and m.stream = k.stream limit 1`,
);

/**
 * Commits the batch's `put`, or with none cancels the batch. The first decision stands, and is the answer from then on.
 */
export function decideBatch(
  engine: Engine,
  scope: Scope,
  batch: OutboxBatch,
  put?: Operation<unknown>,
): Promise<BatchOutcome> {
  const { tenantId } = scope;
  const name = `${tenantId} ${batch.stream}`;
  return engine.committer.commit<BatchOutcome>({
    tenantId,
    queueId: 0,
    ...put,
    apply(ledger) {
      const plan = planOf(ledger);
      ledger.catalog(tenantId).admit(scope);
      // A mark belongs to no queue, and so outlasts one that is deleted.
      const stored = plan.snapshot.rows(storedMark, { tenantId, queueId: 0, stream: batch.stream });
      // Only a rehearsal: the plan is made again once the mark has been read.
      if (!stored) return "superseded";
      const last = plan.marks.get(name) ?? stored[0];
      if (last?.batchId === batch.batchId) return last.put ? "put" : "cancelled";
      if (last && last.number >= batch.number) return "superseded";
      put?.apply(ledger);
      plan.marks.set(name, { ...batch, tenantId, put: put !== undefined });
      return put ? "put" : "cancelled";
    },
  });
}

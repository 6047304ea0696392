import { z } from "zod";
import { putOperation } from "../../engine/messages/put-messages.ts";
import { BatchOutcome, decideBatch, OutboxBatch } from "../../engine/outbox/decide-batch.ts";
import { putOf } from "../../engine/queues/batch-message.ts";
import { compiled } from "../api/compiled.ts";
import { permittedSomewhere, router } from "../api/procedures.ts";
import { BatchPut } from "./batch-put.ts";

const OutboxPut = BatchPut.extend({
  ...OutboxBatch.shape,
  publish: z.boolean().default(false).describe("The name must lead to a topic."),
});
const Decision = z.object({ outcome: BatchOutcome });

/** What `signalbox outbox relay` calls. */
export const outboxRouter = router({
  put: permittedSomewhere("send", "POST /v1/outbox/put", "Put a batch of an outbox's rows, at most once", {
    commits: true,
  })
    .input(compiled(OutboxPut))
    .output(Decision)
    .mutation(async ({ ctx: { services, scope }, input: { name, manager, publish, messages, ...batch } }) => {
      const put = putOperation(services, scope, { name, manager, publish }, messages.map(putOf));
      const outcome = await decideBatch(services, scope, batch, put);
      if (outcome === "put") services.refusals.acceptedPut(scope.tenantId, { name, manager });
      return { outcome };
    }),

  cancel: permittedSomewhere("send", "POST /v1/outbox/cancel", "Cancel an outbox's batch, unless it has been put", {
    commits: true,
  })
    .input(OutboxBatch)
    .output(Decision)
    .mutation(async ({ ctx, input }) => ({ outcome: await decideBatch(ctx.services, ctx.scope, input) })),
});

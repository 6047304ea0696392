import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { Deleted, ManagerListInput, NextCursor, pageOf } from "../../catalog/listing.ts";
import { Address } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { QueueSettings } from "../../catalog/settings/queue.ts";
import { enableAgain } from "../../delivery/programs/enable-again.ts";
import { publicId } from "../../engine/messages/message.ts";
import { putMessages } from "../../engine/messages/put-messages.ts";
import { MAX_BATCH_MESSAGES } from "../../engine/messages/put-options.ts";
import { BatchMessage, putOf } from "../../engine/queues/batch-message.ts";
import { defineQueue, deleteQueue, QueueInput } from "../../engine/queues/define-queue.ts";
import { QueueView, queueView, queueViews } from "../../engine/queues/queue-view.ts";
import type { Warning } from "../../engine/routing/warnings.ts";
import { compiled } from "../api/compiled.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permittedOnQueue, permittedSomewhere, router } from "../api/procedures.ts";
import { type Changer, remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";

function saveQueue(
  caller: Changer,
  asked: ManagerRef & { triggering?: { enabled?: boolean } | null },
  inputOf: (draft: Draft) => z.infer<typeof QueueInput>,
): Promise<QueueView & { warnings: Warning[] }> {
  return save(caller, queueView, (draft) => {
    defineQueue(draft, inputOf(draft));
    if (asked.triggering?.enabled) enableAgain(draft, asked);
  });
}

export const queuesRouter = router({
  list: permittedSomewhere("peek", "GET /v1/queues", "List queues")
    .input(ManagerListInput.extend({ type: QueueSettings.shape.type.unwrap().optional() }))
    .output(z.object({ queues: z.array(QueueView), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = pageOf(
        ctx.catalog,
        "queue",
        input,
        (it) => ctx.scope.allows("peek", it) && (input.type ?? it.settings.type) === it.settings.type,
      );
      return { queues: await queueViews(ctx, items), nextCursor };
    }),

  get: permittedOnQueue("peek", "GET /v1/queues/:name", "Show a queue's settings and depth")
    .input(ManagerRef)
    .output(QueueView)
    .query(({ ctx, input }) => queueView(ctx, ctx.catalog.get("queue", input))),

  put: versioned(
    "queue",
    permittedOnQueue("manage", "PUT /v1/queues/:name", "Create or replace a queue, keeping its messages"),
  )
    .input(QueueInput)
    .output(savedOf(QueueView))
    .mutation(({ ctx, input }) => saveQueue(ctx, input, () => input)),

  patch: versioned("queue", permittedOnQueue("manage", "PATCH /v1/queues/:name", "Change some of a queue's settings"))
    .input(patchOf(QueueInput))
    .output(savedOf(QueueView))
    .mutation(({ ctx, input }) =>
      saveQueue(ctx, input, (draft) => applyPatch(QueueInput, draft.get("queue", input).settings, input)),
    ),

  delete: versioned("queue", permittedOnQueue("manage", "DELETE /v1/queues/:name", "Delete an empty queue"))
    .input(ManagerRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteQueue(draft, input))),

  ...changeProcedures("queue"),

  send: permittedSomewhere("send", "POST /v1/queues/:name/messages/batch", "Put several messages, all or none", {
    commits: true,
    status: 201,
  })
    .input(
      compiled(ManagerRef.extend({ name: Address, messages: z.array(BatchMessage).min(1).max(MAX_BATCH_MESSAGES) })),
    )
    .output(compiled(z.object({ ids: z.array(z.string()) })))
    .mutation(async ({ ctx, input }) => ({
      ids: (await putMessages(ctx.services, ctx.scope, input, input.messages.map(putOf))).map(publicId),
    })),
});

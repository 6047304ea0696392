import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { ManagerListInput, NextCursor, pageOf } from "../../catalog/listing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { QueueSettings } from "../../catalog/settings/queue.ts";
import { enableAgain } from "../../delivery/programs/enable-again.ts";
import { defineQueue, QueueInput } from "../../engine/queues/define-queue.ts";
import { QueueView, queueView, queueViews } from "../../engine/queues/queue-view.ts";
import type { Warning } from "../../engine/routing/warnings.ts";
import { BacklogShown } from "../../history/search/confirmed-backlog.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permittedOnQueue, permittedSomewhere, router } from "../api/procedures.ts";
import { type Changer, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { batchProcedure } from "./batch-put.ts";
import { changeProcedures } from "./changes.ts";
import { deletions } from "./deletions.ts";

function saveQueue(
  caller: Changer,
  asked: ManagerRef & { triggering?: { enabled?: boolean } | null },
  inputOf: (draft: Draft) => z.infer<typeof QueueInput>,
  preview?: string,
): Promise<QueueView & { warnings: Warning[] }> {
  return save(
    caller,
    queueView,
    (draft) => {
      defineQueue(draft, inputOf(draft));
      if (asked.triggering?.enabled) enableAgain(draft, asked);
    },
    preview,
  );
}

export const queuesRouter = router({
  list: permittedSomewhere("peek", "GET /v1/queues", "List queues, without topics")
    .input(ManagerListInput.extend({ type: QueueSettings.shape.type.unwrap().optional() }))
    .output(z.object({ queues: z.array(QueueView), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = pageOf(
        ctx.catalog,
        "queue",
        input,
        (it) =>
          ctx.scope.allows("peek", it) && (input.type ? input.type === it.settings.type : it.settings.type !== "topic"),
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
    .input(QueueInput.extend(BacklogShown))
    .output(savedOf(QueueView))
    .mutation(({ ctx, input: { preview, ...input } }) => saveQueue(ctx, input, () => input, preview)),

  patch: versioned("queue", permittedOnQueue("manage", "PATCH /v1/queues/:name", "Change some of a queue's settings"))
    .input(patchOf(QueueInput.extend(BacklogShown)))
    .output(savedOf(QueueView))
    .mutation(({ ctx, input: { preview, ...input } }) =>
      saveQueue(ctx, input, (draft) => applyPatch(QueueInput, draft.get("queue", input).settings, input), preview),
    ),

  delete: deletions.queue,

  ...changeProcedures("queue"),

  send: batchProcedure("queues"),
});

import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { Deleted, flatten, ManagerListInput, Named, NextCursor, pageOf } from "../../catalog/listing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { defineTopic, getTopic, TopicInput, TopicSettings } from "../../delivery/topics/define-topic.ts";
import type { Caller } from "../../engine/caller.ts";
import { deleteQueue } from "../../engine/queues/define-queue.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permittedOnQueue, permittedSomewhere, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { batchProcedure } from "./batch-put.ts";

const TopicView = Named.extend({ manager: z.string(), ...TopicSettings.shape });

function topicView(_caller: Caller, topic: Definition<"queue">): z.infer<typeof TopicView> {
  return { ...flatten(topic), labels: topic.settings.labels ?? [] };
}

export const topicsRouter = router({
  list: permittedSomewhere("peek", "GET /v1/topics", "List topics")
    .input(ManagerListInput)
    .output(z.object({ topics: z.array(TopicView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => {
      const { items, nextCursor } = pageOf(
        ctx.catalog,
        "queue",
        input,
        (it) => it.settings.type === "topic" && ctx.scope.allows("peek", it),
      );
      return { topics: items.map((topic) => topicView(ctx, topic)), nextCursor };
    }),

  get: permittedOnQueue("peek", "GET /v1/topics/:name", "Show a topic")
    .input(ManagerRef)
    .output(TopicView)
    .query(({ ctx, input }) => topicView(ctx, getTopic<Definition<"queue">>(ctx.catalog, input))),

  put: versioned(
    "queue",
    permittedOnQueue("manage", "PUT /v1/topics/:name", "Create or replace a topic, keeping its subscriptions"),
  )
    .input(TopicInput)
    .output(savedOf(TopicView))
    .mutation(({ ctx, input }) => save(ctx, topicView, (draft) => defineTopic(draft, input))),

  patch: versioned("queue", permittedOnQueue("manage", "PATCH /v1/topics/:name", "Change some of a topic's settings"))
    .input(patchOf(TopicInput))
    .output(savedOf(TopicView))
    .mutation(({ ctx, input }) =>
      save(ctx, topicView, (draft) =>
        defineTopic(draft, applyPatch(TopicInput, getTopic(draft, input).settings, input)),
      ),
    ),

  delete: versioned(
    "queue",
    permittedOnQueue("manage", "DELETE /v1/topics/:name", "Delete a topic that has no subscriptions"),
  )
    .input(ManagerRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteQueue(draft, getTopic(draft, input)))),

  publish: batchProcedure("topics"),
});

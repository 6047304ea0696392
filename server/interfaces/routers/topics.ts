import { z } from "zod";
import { subscriptionsByTopic } from "../../catalog/indexes.ts";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import { flatten, ManagerListInput, Named, NextCursor, pageOf } from "../../catalog/listing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { isTopic } from "../../catalog/shown-kind.ts";
import { defineTopic, getTopic, TopicInput, TopicSettings } from "../../delivery/topics/define-topic.ts";
import type { Caller } from "../../engine/caller.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permittedOnQueue, permittedSomewhere, router } from "../api/procedures.ts";
import { save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { batchProcedure } from "./batch-put.ts";
import { changeProcedures } from "./changes.ts";
import { deletions } from "./deletions.ts";

const TopicView = Named.extend({
  manager: z.string(),
  ...TopicSettings.shape,
  subscriptions: z.int().describe("How many it has."),
  depth: z.int().describe("Messages that are yet to be copied, and all its subscriptions' copies that wait."),
  totals: z.object({
    published: z.int(),
    delivered: z.int().describe("Copies that webhooks have taken."),
    failedAttempts: z.int(),
    deadLettered: z.int(),
  }),
});
type TopicView = z.infer<typeof TopicView>;

async function topicViews({ services, catalog }: Caller, topics: Definition<"queue">[]): Promise<TopicView[]> {
  const ids = topics.map(({ id }) => id);
  const states = await readStates(services.pool, catalog.tenantId, ids);
  return topics.map((topic) => {
    const { depth = 0, arrived = 0, consumed = 0, failedAttempts = 0, deadLettered = 0 } = states.get(topic.id) ?? {};
    return {
      ...flatten(topic),
      labels: topic.settings.labels ?? [],
      subscriptions: catalog.count(subscriptionsByTopic, keyOf("queue", topic.name, topic.manager)),
      depth,
      totals: { published: arrived, delivered: consumed, failedAttempts, deadLettered },
    };
  });
}

async function topicView(caller: Caller, topic: Definition<"queue">): Promise<TopicView> {
  return (await topicViews(caller, [topic]))[0] as TopicView;
}

export const topicsRouter = router({
  list: permittedSomewhere("peek", "GET /v1/topics", "List topics")
    .input(ManagerListInput)
    .output(z.object({ topics: z.array(TopicView), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = pageOf(
        ctx.catalog,
        "queue",
        input,
        (it) => isTopic(it) && ctx.scope.allows("peek", it),
      );
      return { topics: await topicViews(ctx, items), nextCursor };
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

  delete: deletions.topic,

  ...changeProcedures("topic"),

  publish: batchProcedure("topics"),
});

import { z } from "zod";
import { ManagerRef } from "../../catalog/refs.ts";
import { defineRule, RuleInput } from "../../delivery/rules/define-rule.ts";
import { defineTrigger, TriggerInput } from "../../delivery/triggers/define-trigger.ts";
import { MessageId } from "../../engine/messages/message.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { defineQueue, QueueInput } from "../../engine/queues/define-queue.ts";
import {
  BrowsedPage,
  BrowsedView,
  browsedPage,
  browsedViews,
  Standing,
  standingsOf,
} from "../../history/search/browsed-view.ts";
import { ChangePreview, showBacklog } from "../../history/search/confirmed-backlog.ts";
import { StateChoice } from "../../history/search/criteria.ts";
import { findMessage, findMessages, Search } from "../../history/search/find-messages.ts";
import { DeadLetterGroups, DeadLettersInput, groupDeadLetters } from "../../history/search/group-dead-letters.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permittedOnQueue, permittedSomewhere, router } from "../api/procedures.ts";

export const browsingRouter = router({
  peek: permittedOnQueue("peek", "GET /v1/queues/:name/messages", "Peek at a queue's messages, or search them")
    .input(Search.extend({ ...ManagerRef.shape, state: StateChoice.default("waiting") }))
    .output(BrowsedPage)
    .query(async ({ ctx, input }) => {
      const { queue } = openQueue(ctx.catalog, ctx.scope, input, "peek");
      return browsedPage(ctx, await findMessages(ctx, queue, input), input);
    }),

  search: permittedSomewhere("peek", "GET /v1/messages", "Search the messages of all queues, the newest first")
    .input(Search)
    .output(BrowsedPage)
    .query(async ({ ctx, input }) => browsedPage(ctx, await findMessages(ctx, undefined, input), input)),

  get: permittedSomewhere("peek", "GET /v1/messages/:id", "Show a message, and where it waits or is retained")
    .input(z.strictObject({ id: MessageId }))
    .output(BrowsedView.extend({ places: z.array(Standing.extend({ queue: z.string(), manager: z.string() })) }))
    .query(async ({ ctx, input }) => {
      const { found, places } = await findMessage(ctx, input.id);
      const standing = await standingsOf(ctx, [found, ...places]);
      return {
        ...(browsedViews(ctx, [found], true, standing)[0] as BrowsedView),
        places: places.map((place) => {
          const { name = "", manager = "" } = ctx.catalog.byId("queue", place.queueId) ?? {};
          return { queue: name, manager, ...standing(place) };
        }),
      };
    }),

  previewChange: permittedSomewhere(
    "manage",
    "POST /v1/messages/preview-change",
    "Count the waiting messages that a change of a rule or a trigger would send, discard or dead-letter",
  )
    .input(
      z.strictObject({
        rule: patchOf(RuleInput).optional().describe("Its name, and the settings that would change."),
        trigger: patchOf(TriggerInput).optional().describe("Its name and manager, and the settings that would change."),
        queue: patchOf(QueueInput).optional().describe("The same of a remote queue, whose triggers go where it leads."),
      }),
    )
    .output(ChangePreview)
    .mutation(({ ctx, input: { rule, trigger, queue } }) =>
      showBacklog(ctx, (draft) => {
        if (queue) {
          const saved = draft.find("queue", queue.name, queue.manager);
          defineQueue(draft, applyPatch(QueueInput, saved?.settings ?? {}, queue));
        }
        if (rule) {
          ctx.scope.require("manage");
          defineRule(draft, applyPatch(RuleInput, draft.find("rule", rule.name)?.settings ?? {}, rule));
        }
        if (trigger) {
          const saved = draft.find("trigger", trigger.name, trigger.manager);
          defineTrigger(draft, applyPatch(TriggerInput, saved?.settings ?? {}, trigger));
        }
      }),
    ),

  deadLetters: permittedSomewhere("peek", "GET /v1/dead-letters", "Group dead letters by cause")
    .input(DeadLettersInput)
    .output(DeadLetterGroups)
    .query(({ ctx, input }) => groupDeadLetters(ctx, input)),
});

import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { Deleted, ManagerListInput, NextCursor, pageOf } from "../../catalog/listing.ts";
import { Address, Name, parseAddress } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { watchedName, whyUnwatchable } from "../../catalog/watched-queue.ts";
import { defineTrigger, deleteTrigger, TriggerInput } from "../../delivery/triggers/define-trigger.ts";
import { TriggerView, triggerView } from "../../delivery/triggers/trigger-view.ts";
import type { Caller } from "../../engine/caller.ts";
import { BacklogShown } from "../../history/search/confirmed-backlog.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { Refusal } from "../../platform/errors.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permittedSomewhere, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";

function viewOf({ catalog }: Caller, trigger: Definition<"trigger">): z.infer<typeof TriggerView> {
  return triggerView(catalog, trigger);
}

export const triggersRouter = router({
  list: permittedSomewhere("peek", "GET /v1/triggers", "List triggers")
    .input(
      ManagerListInput.extend({
        queue: Name.optional().describe("Those that watch or name this queue, from whichever manager."),
      }),
    )
    .output(z.object({ triggers: z.array(TriggerView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => {
      const { queue, manager } = input;
      const isWanted = (it: QueueName): boolean => it.name === queue && (manager ?? it.manager) === it.manager;
      const { items, nextCursor } = pageOf(
        ctx.catalog,
        "trigger",
        queue ? { ...input, manager: undefined } : input,
        (it) => {
          const watched = watchedName(ctx.catalog, it);
          const names = [watched, parseAddress(it.settings.queue, it.manager)];
          return (!queue || names.some(isWanted)) && ctx.scope.allows("peek", watched);
        },
      );
      return { triggers: items.map((trigger) => triggerView(ctx.catalog, trigger)), nextCursor };
    }),

  get: permittedSomewhere("peek", "GET /v1/triggers/:name", "Show a trigger")
    .input(ManagerRef)
    .output(TriggerView)
    .query(({ ctx, input }) => {
      const trigger = ctx.catalog.get("trigger", input);
      ctx.scope.require("peek", watchedName(ctx.catalog, trigger));
      return triggerView(ctx.catalog, trigger);
    }),

  watchable: permittedSomewhere(
    "peek",
    "GET /v1/queues/:name/watchable",
    "Find the queue that a trigger would watch by this name",
  )
    .input(ManagerRef.extend({ name: Address }))
    .output(TriggerView.shape.watches)
    .query(({ ctx: { catalog, scope }, input: { name, manager } }) => {
      const trigger = { manager, settings: { queue: name } };
      const queue = watchedName(catalog, trigger);
      for (const it of [parseAddress(name, manager), queue]) scope.require("peek", it);
      const fault = whyUnwatchable(catalog, trigger, true);
      if (fault) throw new Refusal("not_found", fault);
      return { queue: queue.name, manager: queue.manager };
    }),

  put: versioned("trigger", permittedSomewhere("manage", "PUT /v1/triggers/:name", "Create or replace a trigger"))
    .input(TriggerInput.extend(BacklogShown))
    .output(savedOf(TriggerView))
    .mutation(({ ctx, input: { preview, ...input } }) =>
      save(ctx, viewOf, (draft) => defineTrigger(draft, input), preview),
    ),

  patch: versioned(
    "trigger",
    permittedSomewhere(
      "manage",
      "PATCH /v1/triggers/:name",
      "Enable or disable a trigger, or attach, detach and reorder its rules",
    ),
  )
    .input(patchOf(TriggerInput.extend(BacklogShown)))
    .output(savedOf(TriggerView))
    .mutation(({ ctx, input: { preview, ...input } }) =>
      save(
        ctx,
        viewOf,
        (draft) => defineTrigger(draft, applyPatch(TriggerInput, draft.get("trigger", input).settings, input)),
        preview,
      ),
    ),

  delete: versioned("trigger", permittedSomewhere("manage", "DELETE /v1/triggers/:name", "Delete a trigger"))
    .input(ManagerRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteTrigger(draft, input))),

  ...changeProcedures("trigger"),
});

import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { Deleted, ManagerListInput, NextCursor, pageOf } from "../../catalog/listing.ts";
import { Name } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { defineTrigger, deleteTrigger, TriggerInput } from "../../delivery/triggers/define-trigger.ts";
import { TriggerView, triggerView } from "../../delivery/triggers/trigger-view.ts";
import type { Caller } from "../../engine/caller.ts";
import { BacklogShown } from "../../history/search/confirmed-backlog.ts";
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
    .input(ManagerListInput.extend({ queue: Name.optional() }))
    .output(z.object({ triggers: z.array(TriggerView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => {
      const { items, nextCursor } = pageOf(
        ctx.catalog,
        "trigger",
        input,
        ({ settings: { queue }, manager }) =>
          (input.queue ?? queue) === queue && ctx.scope.allows("peek", { name: queue, manager }),
      );
      return { triggers: items.map((trigger) => triggerView(ctx.catalog, trigger)), nextCursor };
    }),

  get: permittedSomewhere("peek", "GET /v1/triggers/:name", "Show a trigger")
    .input(ManagerRef)
    .output(TriggerView)
    .query(({ ctx, input }) => {
      const trigger = ctx.catalog.get("trigger", input);
      ctx.scope.require("peek", { name: trigger.settings.queue, manager: trigger.manager });
      return triggerView(ctx.catalog, trigger);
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

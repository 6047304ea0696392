import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { Deleted, flatten, ListInput, Named, NextCursor, pageOf } from "../../catalog/listing.ts";
import { defineManager, ManagerInput } from "../../catalog/managers/define-manager.ts";
import { deleteManager } from "../../catalog/managers/delete-manager.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { ManagerSettings } from "../../catalog/settings/manager.ts";
import type { Caller } from "../../engine/caller.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";

const ManagerView = z.object({ ...Named.shape, ...ManagerSettings.shape });

function viewOf(_: Caller, manager: Definition<"manager">): z.infer<typeof ManagerView> {
  return flatten(manager);
}

export const managersRouter = router({
  list: permitted("peek", "GET /v1/managers", "List managers")
    .input(ListInput)
    .output(z.object({ managers: z.array(ManagerView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog, "manager", input);
      return { managers: items.map(flatten), nextCursor };
    }),

  get: permitted("peek", "GET /v1/managers/:name", "Show a manager")
    .input(TenantRef)
    .output(ManagerView)
    .query(({ ctx, input }) => flatten(ctx.catalog.get("manager", input))),

  put: versioned(
    "manager",
    permitted("manage", "PUT /v1/managers/:name", "Create or replace a manager, keeping its queues"),
  )
    .input(ManagerInput)
    .output(savedOf(ManagerView))
    .mutation(({ ctx, input }) => save(ctx, viewOf, (draft) => defineManager(draft, input))),

  patch: versioned("manager", permitted("manage", "PATCH /v1/managers/:name", "Change some of a manager's settings"))
    .input(patchOf(ManagerInput))
    .output(savedOf(ManagerView))
    .mutation(({ ctx, input }) =>
      save(ctx, viewOf, (draft) =>
        defineManager(draft, applyPatch(ManagerInput, draft.get("manager", input).settings, input)),
      ),
    ),

  delete: versioned(
    "manager",
    permitted("manage", "DELETE /v1/managers/:name", "Delete a manager that has only its system queues"),
  )
    .input(TenantRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteManager(draft, input))),

  ...changeProcedures("manager"),
});

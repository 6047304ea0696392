import { z } from "zod";
import { queuesByProcess } from "../../catalog/indexes.ts";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import { Deleted, flatten, ManagerListInput, Named, NextCursor, pageOf } from "../../catalog/listing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { ProcessSettings } from "../../catalog/settings/process.ts";
import { defineProcess, deleteProcess, ProcessInput } from "../../delivery/programs/define-process.ts";
import type { Caller } from "../../engine/caller.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";

const ProcessView = z.object({
  ...Named.shape,
  manager: z.string(),
  ...ProcessSettings.shape,
  queues: z.array(z.string()).describe("The queues whose triggering names it."),
});

function processView({ catalog }: Caller, process: Definition<"process">): z.infer<typeof ProcessView> {
  const queues = catalog.where(queuesByProcess, keyOf("process", process.name, process.manager));
  return { ...flatten(process), queues: queues.map(({ name }) => name) };
}

export const processesRouter = router({
  list: permitted("peek", "GET /v1/processes", "List processes")
    .input(ManagerListInput)
    .output(z.object({ processes: z.array(ProcessView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog, "process", input);
      return { processes: items.map((process) => processView(ctx, process)), nextCursor };
    }),

  get: permitted("peek", "GET /v1/processes/:name", "Show a process")
    .input(ManagerRef)
    .output(ProcessView)
    .query(({ ctx, input }) => processView(ctx, ctx.catalog.get("process", input))),

  put: versioned("process", permitted("manage", "PUT /v1/processes/:name", "Create or replace a process"))
    .input(ProcessInput)
    .output(savedOf(ProcessView))
    .mutation(({ ctx, input }) => save(ctx, processView, (draft) => defineProcess(draft, input))),

  patch: versioned("process", permitted("manage", "PATCH /v1/processes/:name", "Change some of a process's settings"))
    .input(patchOf(ProcessInput))
    .output(savedOf(ProcessView))
    .mutation(({ ctx, input }) =>
      save(ctx, processView, (draft) =>
        defineProcess(draft, applyPatch(ProcessInput, draft.get("process", input).settings, input)),
      ),
    ),

  delete: versioned("process", permitted("manage", "DELETE /v1/processes/:name", "Delete a process"))
    .input(ManagerRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteProcess(draft, input))),

  ...changeProcedures("process"),
});

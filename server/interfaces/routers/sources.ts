import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { Deleted, flatten, ManagerListInput, Named, NextCursor, pageOf } from "../../catalog/listing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { SourceSettings } from "../../catalog/settings/source.ts";
import type { Caller } from "../../engine/caller.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { defineSource, deleteSource, SourceInput } from "../sources/define-source.ts";
import { sourceUrl } from "../sources/source-url.ts";
import { changeProcedures } from "./changes.ts";

const SourceView = Named.extend({
  manager: z.string(),
  ...SourceSettings.shape,
  url: z.string().describe("Give this to the provider."),
  hasSecret: z.boolean().describe("Until it has one, the source refuses every request."),
});

function sourceView({ services }: Caller, source: Definition<"source">): z.infer<typeof SourceView> {
  return { ...flatten(source), url: sourceUrl(services.config, source), hasSecret: source.sealed !== null };
}

export const sourcesRouter = router({
  list: permitted("peek", "GET /v1/sources", "List sources")
    .input(ManagerListInput)
    .output(z.object({ sources: z.array(SourceView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog, "source", input);
      return { sources: items.map((source) => sourceView(ctx, source)), nextCursor };
    }),

  get: permitted("peek", "GET /v1/sources/:name", "Show a source's settings and URL")
    .input(ManagerRef)
    .output(SourceView)
    .query(({ ctx, input }) => sourceView(ctx, ctx.catalog.get("source", input))),

  put: versioned("source", permitted("manage", "PUT /v1/sources/:name", "Create or replace a source, keeping its URL"))
    .input(SourceInput)
    .output(savedOf(SourceView))
    .mutation(({ ctx, input }) => save(ctx, sourceView, (draft) => defineSource(draft, input))),

  patch: versioned(
    "source",
    permitted("manage", "PATCH /v1/sources/:name", "Change some of a source's settings, or its secret"),
  )
    .input(patchOf(SourceInput))
    .output(savedOf(SourceView))
    .mutation(({ ctx, input }) =>
      save(ctx, sourceView, (draft) =>
        defineSource(draft, applyPatch(SourceInput, draft.get("source", input).settings, input)),
      ),
    ),

  delete: versioned("source", permitted("manage", "DELETE /v1/sources/:name", "Delete a source"))
    .input(ManagerRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteSource(draft, input))),

  ...changeProcedures("source"),
});

import { z } from "zod";
import { Deleted, flatten, ListInput, NextCursor, pageOf, Stamped } from "../api/listing.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { type Caller, remove, save } from "../api/save.ts";
import type { Definition } from "../catalog/kinds.ts";
import { TenantRef } from "../catalog/refs.ts";
import { RuleSettings } from "../catalog/settings/rule.ts";
import { defineRule, deleteRule, RuleInput, triggersUsing } from "./define-rule.ts";

const RuleView = z.object({
  ...Stamped.shape,
  ...RuleSettings.shape,
  version: z.int(),
  triggers: z.array(z.object({ name: z.string(), manager: z.string() })),
});

function ruleView({ catalog }: Caller, rule: Definition<"rule">): z.infer<typeof RuleView> {
  const triggers = triggersUsing(catalog, rule.name).map(({ name, manager }) => ({ name, manager }));
  return { ...flatten(rule), version: rule.revision, triggers };
}

export const rulesRouter = router({
  list: permitted("peek", "GET /v1/rules", "List rules")
    .input(ListInput)
    .output(z.object({ rules: z.array(RuleView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog.all("rule"), input);
      return { rules: items.map((rule) => ruleView(ctx, rule)), nextCursor };
    }),

  get: permitted("peek", "GET /v1/rules/:name", "Show a rule")
    .input(TenantRef)
    .output(RuleView)
    .query(({ ctx, input }) => ruleView(ctx, ctx.catalog.get("rule", input))),

  put: permitted("manage", "PUT /v1/rules/:name", "Create a rule, or replace it with a new version")
    .input(RuleInput)
    .output(RuleView)
    .mutation(async ({ ctx, input }) =>
      ruleView(ctx, await save(ctx, "rule", input, (draft) => defineRule(draft, input))),
    ),

  patch: permitted("manage", "PATCH /v1/rules/:name", "Change part of a rule, as a new version")
    .input(patchOf(RuleInput))
    .output(RuleView)
    .mutation(async ({ ctx, input }) => {
      const rule = await save(ctx, "rule", input, (draft) =>
        defineRule(draft, applyPatch(RuleInput, draft.get("rule", input).settings, input)),
      );
      return ruleView(ctx, rule);
    }),

  delete: permitted("manage", "DELETE /v1/rules/:name", "Delete a rule that no trigger uses")
    .input(TenantRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteRule(draft, input))),
});

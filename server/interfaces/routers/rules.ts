import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { flatten, ListInput, Named, NextCursor, pageOf } from "../../catalog/listing.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { RuleSettings } from "../../catalog/settings/rule.ts";
import { checkDraft, DraftError, RuleDraft } from "../../delivery/rules/check-draft.ts";
import { defineRule, RuleInput, triggersUsing } from "../../delivery/rules/define-rule.ts";
import { listVersions, settingsAt, VersionPage, VersionsInput } from "../../delivery/rules/list-versions.ts";
import type { Caller } from "../../engine/caller.ts";
import { functions, variables } from "../../expressions/vocabulary.ts";
import { BacklogShown } from "../../history/search/confirmed-backlog.ts";
import { DryRun, DryRunInput, dryRun } from "../../history/search/dry-run.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, permittedSomewhere, router } from "../api/procedures.ts";
import { save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";
import { deletions } from "./deletions.ts";

const RuleView = z.object({
  ...Named.shape,
  ...RuleSettings.shape,
  version: z.int(),
  triggers: z.array(z.object({ name: z.string(), manager: z.string() })),
});

function ruleView({ catalog }: Caller, rule: Definition<"rule">): z.infer<typeof RuleView> {
  const triggers = triggersUsing(catalog, rule.name).map(({ name, manager }) => ({ name, manager }));
  return { ...flatten(rule), version: rule.revision, triggers };
}

const Term = z.object({ name: z.string(), type: z.string(), description: z.string() });

export const rulesRouter = router({
  list: permitted("peek", "GET /v1/rules", "List rules")
    .input(ListInput)
    .output(z.object({ rules: z.array(RuleView), nextCursor: NextCursor }))
    .query(({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog, "rule", input);
      return { rules: items.map((rule) => ruleView(ctx, rule)), nextCursor };
    }),

  get: permitted("peek", "GET /v1/rules/:name", "Show a rule")
    .input(TenantRef)
    .output(RuleView)
    .query(({ ctx, input }) => ruleView(ctx, ctx.catalog.get("rule", input))),

  put: versioned("rule", permitted("manage", "PUT /v1/rules/:name", "Create a rule, or replace it with a new version"))
    .input(RuleInput.extend(BacklogShown))
    .output(savedOf(RuleView))
    .mutation(({ ctx, input: { preview, ...input } }) =>
      save(ctx, ruleView, (draft) => defineRule(draft, input), preview),
    ),

  patch: versioned("rule", permitted("manage", "PATCH /v1/rules/:name", "Change part of a rule, as a new version"))
    .input(patchOf(RuleInput.extend(BacklogShown)))
    .output(savedOf(RuleView))
    .mutation(({ ctx, input: { preview, ...input } }) =>
      save(
        ctx,
        ruleView,
        (draft) => defineRule(draft, applyPatch(RuleInput, draft.get("rule", input).settings, input)),
        preview,
      ),
    ),

  delete: deletions.rule,

  ...changeProcedures("rule"),

  versions: permitted("peek", "GET /v1/rules/:name/versions", "List a rule's versions, the newest first")
    .input(VersionsInput)
    .output(VersionPage)
    .query(({ ctx, input }) => listVersions(ctx, input)),

  rollback: versioned(
    "rule",
    permitted("manage", "POST /v1/rules/:name/rollback", "Save an earlier version of a rule as its newest"),
  )
    .input(TenantRef.extend({ version: z.int().min(1), ...BacklogShown }))
    .output(savedOf(RuleView))
    .mutation(async ({ ctx, input: { name, version, preview } }) => {
      const settings = await settingsAt(ctx, name, version);
      return save(ctx, ruleView, (draft) => defineRule(draft, { name, ...settings }), preview);
    }),

  check: permitted("peek", "POST /v1/rules/check", "Find the faults in a draft's conditions and templates")
    .input(RuleDraft)
    .output(z.object({ errors: z.array(DraftError) }))
    .mutation(({ ctx, input }) => ({ errors: checkDraft(ctx.catalog, input) })),

  dryRun: permittedSomewhere("peek", "POST /v1/rules/dry-run", "Try a draft rule on messages, with no side effect")
    .input(DryRunInput)
    .output(DryRun)
    .mutation(({ ctx, input }) => dryRun(ctx, input)),

  vocabulary: permittedSomewhere("peek", "GET /v1/vocabulary", "List the variables and functions of conditions")
    .input(z.strictObject({}))
    .output(
      z.object({
        variables: z.array(Term),
        functions: z.array(Term.extend({ style: z.enum(["function", "method", "either"]) })),
      }),
    )
    .query(() => ({ variables: [...variables], functions: [...functions] })),
});

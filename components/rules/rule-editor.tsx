"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { batchSettings } from "../endpoints/batch-values.ts";
import { defaultManager } from "../shell/paths.ts";
import { useBacklogWarning } from "../triggers/use-backlog-warning.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { DescriptionField, NameField } from "../ui/name-fields.tsx";
import { Switch } from "../ui/switch.tsx";
import { ActionFields } from "./action-fields.tsx";
import { ConditionFields } from "./condition-fields.tsx";
import { DryRun, type Watched } from "./dry-run.tsx";
import { actionFields, draftOf, inputOf, type Rule, valuesOf } from "./rule-values.ts";
import { useAnswer } from "./use-answer.ts";

interface RuleEditorProps {
  /** Absent for a new rule. */
  rule?: Rule;
  /** The queue that the dry run starts on. */
  watched?: Watched;
  onSaved?: (rule: Rule) => void;
  onCancel?: () => void;
}

export function RuleEditor({
  rule,
  watched = { queue: "", manager: defaultManager },
  onSaved,
  onCancel,
}: RuleEditorProps): ReactNode {
  const trpc = useTRPC();
  const put = useAction(trpc.rules.put.mutationOptions(), {
    success: ({ version }) =>
      !rule ? "Rule created" : version === rule.version ? "Nothing had changed" : `Saved as version ${version}`,
    onSuccess: onSaved,
  });
  const backlog = useBacklogWarning();
  const form = useObjectForm({
    kind: "rule",
    object: rule,
    valuesOf,
    groups: [actionFields, ["buildsBody", "body"]],
    settingOf: (field) => (actionFields.some((it) => it === field) ? `action.${batchSettings[field] ?? field}` : field),
    save: async (values, condition) => {
      const input = inputOf(values);
      const submit = (preview?: string) => put.submit({ ...input, ...condition, preview });
      return rule ? backlog.confirm({ rule: input }, "Save new version", submit) : submit();
    },
  });
  const draft = draftOf(form.values);
  const checked = useAnswer(trpc.rules.check.mutationOptions(), draft);
  const faults = checked.output?.errors.filter(({ field }) => field !== "action.endpoint") ?? [];
  const discard = rule && form.dirty && (
    <Button variant="ghost" onClick={form.reset}>
      Discard changes
    </Button>
  );
  return (
    <div className="@container">
      <div className="grid @4xl:grid-cols-[minmax(0,8fr)_minmax(0,5fr)] grid-cols-1 items-start gap-4">
        <Form form={form} submitLabel={rule ? "Save new version" : "Create rule"} onCancel={onCancel} actions={discard}>
          <Card>
            <div className={rule ? undefined : "grid gap-4 sm:grid-cols-2"}>
              {!rule && <NameField {...form.bind("name")} />}
              <DescriptionField {...form.bind("description")} />
            </div>
          </Card>
          <Card title="Conditions" description="All must hold.">
            {form.values.conditions.length === 0 && (
              <p className="text-muted">With no conditions, the rule matches every message.</p>
            )}
            <ConditionFields faults={faults} {...form.bind("conditions")} />
          </Card>
          <Card title="Action">
            <ActionFields form={form} faults={faults} manager={watched.manager} />
            <Field
              inline
              label="Stop after this rule"
              hint="When it matches, the trigger skips its later rules."
              className="border-t pt-4"
            >
              <Switch {...form.bind("stop")} />
            </Field>
          </Card>
        </Form>
        <DryRun draft={draft} name={rule?.name} watched={watched} faulty={faults.length > 0} />
      </div>
      {backlog.dialog}
    </div>
  );
}

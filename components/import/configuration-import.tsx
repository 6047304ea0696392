"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { namedVariables, variablesIn } from "../../common/named-variables.ts";
import { problemOf } from "../api/problem.ts";
import { type Inputs, type Outputs, useTRPC } from "../api/trpc.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { pluralise } from "../ui/format.ts";
import { useUnsavedInput } from "../ui/unsaved-input.ts";
import { useForm } from "../ui/use-form.ts";
import { ConfigurationPlan } from "./configuration-plan.tsx";
import { ScriptField } from "./script-field.tsx";
import { SecretFields } from "./secret-fields.tsx";
import { ONLY_THIS_PLAN, useOutdatedPlan } from "./use-outdated-plan.tsx";

const EXAMPLE = `version: 1
queues:
  - name: orders
    backoutThreshold: 3`;

interface Run {
  input: Inputs["configuration"]["diff"];
  plan: Outputs["configuration"]["diff"];
}

export function ConfigurationImport(): ReactNode {
  const [file, setFile] = useState("");
  // The last text that matched the stored settings. Leaving the page with that loses nothing, so it does not ask.
  const [applied, setApplied] = useState("");
  useUnsavedInput(file !== "" && file !== applied);
  const { configuration } = useTRPC();
  const queryClient = useQueryClient();
  const [prune, setPrune] = useState(false);
  const [last, setLast] = useState<Run>();
  const [confirming, setConfirming] = useState(false);
  const onSuccess = (plan: Run["plan"], input: Run["input"]): void => {
    setLast({ input, plan });
    if (plan.applied || plan.changes.length === 0) setApplied(input.file);
  };
  // `useAction` would announce the plan's warnings as "Saved, with a warning". The plan below shows them itself.
  const diff = useMutation(configuration.diff.mutationOptions({ onSuccess }));
  const apply = useMutation(
    configuration.import.mutationOptions({ onSuccess, onSettled: () => void queryClient.invalidateQueries() }),
  );
  const load = useMutation({
    mutationFn: () => queryClient.fetchQuery(configuration.export.queryOptions({}, { staleTime: 0 })),
    onSuccess: (current) => {
      setFile(current.file);
      setApplied(current.file);
    },
  });
  const [secrets, setSecrets] = useState<Record<string, string>>({});
  const variables = useMemo(() => variablesIn(file), [file]);
  const input = useMemo(() => ({ file, prune, env: namedVariables(file, secrets) }), [file, prune, secrets]);
  const { notice, dismiss, runOrPlanAgain } = useOutdatedPlan(() => diff.mutateAsync(input));
  const form = useForm({}, () => diff.mutateAsync(input).then(dismiss));
  // Any edit outdates the plan. `input` is rebuilt, with a new `env`, after each, so one comparison tells.
  const plan = last?.input.env === input.env ? last.plan : undefined;
  const changes = plan?.changes ?? [];
  const deletions = changes.filter(({ action }) => action === "delete").length;
  const messages = changes.reduce((sum, change) => sum + change.messages, 0);
  const lost = messages > 0 ? ` It discards ${pluralise(messages, "message")}.` : "";
  return (
    <>
      <Card>
        <Form form={form} submitLabel="Dry run" className="whitespace-pre-line">
          <ScriptField label="YAML" placeholder={EXAMPLE} value={file} onChange={setFile}>
            <Button size="sm" icon={Download} pending={load.isPending} onClick={() => load.mutate()}>
              Load current settings
            </Button>
          </ScriptField>
          {load.error && <Callout tone="danger">{problemOf(load.error).detail}</Callout>}
          <SecretFields variables={variables} values={secrets} onChange={setSecrets} />
          <Field inline label="Delete what is not in the file">
            <Checkbox value={prune} onChange={setPrune} />
          </Field>
        </Form>
      </Card>
      {plan && notice}
      {plan && <ConfigurationPlan plan={plan} onApply={() => setConfirming(true)} />}
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title="Apply the file?"
        description={`It applies in full or not at all, and deletes ${pluralise(deletions, "object")}.${lost} ${ONLY_THIS_PLAN}`}
        verb="Apply"
        touches={{ count: changes.length, noun: "change" }}
        destructive={deletions + messages > 0}
        onConfirm={() =>
          runOrPlanAgain(() => apply.mutateAsync({ ...input, purge: messages > 0, preview: plan?.preview }))
        }
      />
    </>
  );
}

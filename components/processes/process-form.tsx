"use client";

import { SquareTerminal, Tag, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { EndpointPicker } from "../endpoints/endpoint-picker.tsx";
import { ManagerPicker } from "../queues/name-pickers.tsx";
import { ChoiceCards } from "../ui/choice-cards.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { StringListEditor } from "../ui/list-editor.tsx";
import { DescriptionField, NameField } from "../ui/name-fields.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Switch } from "../ui/switch.tsx";
import { useForm } from "../ui/use-form.ts";
import { useRefuseTaken } from "../ui/use-refuse-taken.ts";

export type Process = Outputs["processes"]["get"];

export const processKinds = {
  endpoint: { label: "Endpoint", icon: Webhook, purpose: "The built-in monitor calls it with the trigger message." },
  program: { label: "Program", icon: SquareTerminal, purpose: "A monitor starts it on your own machine." },
  data: { label: "Data only", icon: Tag, purpose: "Carries user data, such as the name of a channel." },
};

export function kindOf({ endpoint, program }: Process): keyof typeof processKinds {
  return endpoint ? "endpoint" : program ? "program" : "data";
}

interface ProcessFormProps {
  /** Absent for a new process. */
  process?: Process;
  manager: string;
  onSaved?: (process: Process) => void;
  onCancel?: () => void;
}

export function ProcessForm({ process, manager, onSaved, onCancel }: ProcessFormProps): ReactNode {
  const trpc = useTRPC();
  const refuseTaken = useRefuseTaken();
  const put = useAction(trpc.processes.put.mutationOptions(), {
    success: process ? "Process saved" : "Process created",
    onSuccess: onSaved,
  });
  const {
    name = "",
    description = "",
    args = [],
    mqtmc2 = false,
    timeoutSeconds = null,
    userData = "",
    environmentData = "",
  } = process ?? {};
  const initial = {
    ...{ name, manager, description, args, mqtmc2, timeoutSeconds, userData, environmentData },
    kind: process ? kindOf(process) : "endpoint",
    endpoint: process?.endpoint ?? "",
    program: process?.program ?? "",
  };
  const form = useForm(initial, async ({ kind, endpoint, program, ...values }) => {
    const ref = { name: values.name, manager: values.manager };
    if (!process) await refuseTaken(trpc.processes.get.queryOptions(ref), `The process "${ref.name}" already exists.`);
    await put.submit({
      ...values,
      endpoint: kind === "endpoint" ? endpoint : null,
      program: kind === "program" ? program : null,
    });
  });
  const { kind } = form.values;
  return (
    <Form form={form} submitLabel={process ? "Save process" : "Create process"} onCancel={onCancel}>
      {!process && (
        <div className="grid gap-4 sm:grid-cols-2">
          <NameField {...form.bind("name")} />
          <Field label="Manager" name="manager">
            <ManagerPicker {...form.bind("manager")} />
          </Field>
        </div>
      )}
      <ChoiceCards label="What it starts" choices={processKinds} {...form.bind("kind")} />
      {kind === "endpoint" && (
        <Field label="Endpoint" name="endpoint">
          <EndpointPicker {...form.bind("endpoint")} />
        </Field>
      )}
      {kind === "program" && (
        <>
          <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
            <Field label="Program" name="program" hint="The monitor must allow it. There is no shell.">
              <Input required mono placeholder="/usr/local/bin/load" {...form.bind("program")} />
            </Field>
            <Field optional label="Timeout" name="timeoutSeconds">
              <NumberInput min={0.1} step="any" unit="seconds" {...form.bind("timeoutSeconds")} />
            </Field>
          </div>
          <Field label="Arguments" name="args">
            <StringListEditor ordered noun="argument" {...form.bind("args")} />
          </Field>
          <Field
            inline
            label="Pass MQTMC2"
            name="mqtmc2"
            hint="As the first argument, for programs written for IBM's monitor."
          >
            <Switch {...form.bind("mqtmc2")} />
          </Field>
        </>
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <Field optional label="User data" name="userData" hint="Copied into each trigger message.">
          <Input mono {...form.bind("userData")} />
        </Field>
        <Field optional label="Environment data" name="environmentData">
          <Input mono {...form.bind("environmentData")} />
        </Field>
      </div>
      <DescriptionField {...form.bind("description")} />
    </Form>
  );
}

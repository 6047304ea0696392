"use client";

import { SquareTerminal, Tag, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { EndpointPicker } from "../endpoints/endpoint-picker.tsx";
import { RefFields } from "../managers/ref-fields.tsx";
import { ChoiceCards } from "../ui/choice-cards.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { StringListEditor } from "../ui/list-editor.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Switch } from "../ui/switch.tsx";

export type Process = Outputs["processes"]["get"];

export const processKinds = {
  endpoint: { label: "Endpoint", icon: Webhook, purpose: "The built-in monitor calls it with the trigger message." },
  program: { label: "Program", icon: SquareTerminal, purpose: "A monitor starts it on your own machine." },
  data: { label: "Data only", icon: Tag, purpose: "Carries user data, such as the name of a channel." },
};

export function kindOf({ endpoint, program }: Process): keyof typeof processKinds {
  return endpoint ? "endpoint" : program ? "program" : "data";
}

type Values = Pick<Process, "args" | "mqtmc2" | "timeoutSeconds"> &
  Record<"name" | "manager" | "description" | "userData" | "environmentData" | "endpoint" | "program", string> & {
    kind: keyof typeof processKinds;
  };

function valuesOf(manager: string, process?: Process): Values {
  const { name = "", description = "", userData = "", environmentData = "" } = process ?? {};
  const { args = [], mqtmc2 = false, timeoutSeconds = null } = process ?? {};
  return {
    ...{ name, manager, description, args, mqtmc2, timeoutSeconds, userData, environmentData },
    kind: process ? kindOf(process) : "endpoint",
    endpoint: process?.endpoint ?? "",
    program: process?.program ?? "",
  };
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
  const put = useAction(trpc.processes.put.mutationOptions(), {
    success: process ? "Process saved" : "Process created",
    onSuccess: onSaved,
  });
  const form = useObjectForm({
    kind: "process",
    object: process,
    valuesOf: (stored?: Process) => valuesOf(manager, stored),
    groups: [["kind", "endpoint", "program", "args", "mqtmc2", "timeoutSeconds"]],
    save: ({ kind, endpoint, program, ...values }, condition) =>
      put.submit({
        ...values,
        ...condition,
        endpoint: kind === "endpoint" ? endpoint : null,
        program: kind === "program" ? program : null,
      }),
  });
  const { kind } = form.values;
  return (
    <Form form={form} submitLabel={process ? "Save process" : "Create process"} onCancel={onCancel}>
      {!process && <RefFields form={form} />}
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

"use client";

import { SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { readDelays, writeDelays } from "../../endpoints/retry-delays.ts";
import { RetryField } from "../../endpoints/retry-field.tsx";
import { QueuePicker } from "../../queues/name-pickers.tsx";
import { Field } from "../../ui/field.tsx";
import { Input } from "../../ui/input.tsx";
import { StringListEditor } from "../../ui/list-editor.tsx";
import { NumberInput } from "../../ui/number-input.tsx";
import { FaultNote } from "../cel-editor.tsx";
import type { ActionForm, ActionProps } from "./action-form.ts";
import { faultIn, placeholder } from "./template-field.tsx";

export interface CommandValues {
  initiationQueue: string;
  program: string;
  args: string[];
  timeoutSeconds: number | null;
  retry: string;
}

function CommandFields({ form, faults, manager }: ActionProps): ReactNode {
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Program" name="action.program" hint="The monitor must allow it.">
          <Input required mono placeholder="/usr/local/bin/load" {...form.bind("program")} />
        </Field>
        <Field label="Initiation queue" name="action.initiationQueue" hint="The one that your monitor serves.">
          <QueuePicker manager={manager} type="local" {...form.bind("initiationQueue")} />
        </Field>
      </div>
      <Field
        label="Arguments"
        name="action.args"
        hint="Each is a template and arrives whole. The body comes on standard input."
      >
        <StringListEditor ordered noun="argument" placeholder={placeholder("json.id")} {...form.bind("args")} />
        <FaultNote fault={faultIn(faults, "args")} />
      </Field>
      <Field label="Timeout" name="action.timeoutSeconds">
        <NumberInput
          min={0.1}
          step="any"
          unit="seconds"
          placeholder="300"
          className="max-w-48"
          {...form.bind("timeoutSeconds")}
        />
      </Field>
      <RetryField name="action.retry" {...form.bind("retry")} />
    </>
  );
}

export const command: ActionForm<"command", CommandValues> = {
  label: "Command",
  icon: SquareTerminal,
  purpose: "Runs a program on your own machine.",
  blank: { initiationQueue: "", program: "", args: [], timeoutSeconds: null, retry: "" },
  valuesOf: ({ initiationQueue, program, args, timeoutSeconds, retry }) => ({
    ...{ initiationQueue, program, args, timeoutSeconds },
    retry: writeDelays(retry.delaysSeconds),
  }),
  actionOf: ({ initiationQueue, program, args, timeoutSeconds, retry }) => ({
    ...{ type: "command", initiationQueue, program, args },
    timeoutSeconds: timeoutSeconds ?? undefined,
    retry: readDelays(retry),
  }),
  standIns: ({ initiationQueue, program }) => ({
    initiationQueue: initiationQueue || "-",
    program: program || "-",
    retry: "",
  }),
  summary: ({ program }) => ["Command", program],
  Fields: CommandFields,
};

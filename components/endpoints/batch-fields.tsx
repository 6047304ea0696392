"use client";

import type { ReactNode } from "react";
import { Code } from "../ui/code-block.tsx";
import { Field } from "../ui/field.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Switch } from "../ui/switch.tsx";
import type { FormState } from "../ui/use-form.ts";
import type { BatchValues } from "./batch-values.ts";

interface BatchFieldsProps {
  form: Pick<FormState<BatchValues>, "values" | "bind">;
  /** The setting's name in the API's input. */
  name: "action.batch" | "webhook.batch";
}

export function BatchFields({ form, name }: BatchFieldsProps): ReactNode {
  const hint = (
    <>
      Many messages in one call, as <Code>{'{"data": [{"id", "label", "body"}, …]}'}</Code>. The receiver must expect
      that.
    </>
  );
  return (
    <>
      <Field inline label="Send in batches" hint={hint}>
        <Switch {...form.bind("batched")} />
      </Field>
      {form.values.batched && (
        <div className="grid gap-x-4 gap-y-2 sm:grid-cols-3">
          <Field label="Most messages" name={`${name}.max`}>
            <NumberInput min={1} max={5000} placeholder="100" {...form.bind("batchMax")} />
          </Field>
          <Field label="Longest wait" name={`${name}.waitSeconds`}>
            <NumberInput
              min={0}
              max={300}
              step="any"
              unit="seconds"
              placeholder="1"
              {...form.bind("batchWaitSeconds")}
            />
          </Field>
          <Field label="Largest body" name={`${name}.maxBytes`}>
            <NumberInput min={1024} unit="bytes" placeholder="1048576" {...form.bind("batchMaxBytes")} />
          </Field>
          <p className="col-span-full text-muted text-xs">
            A batch goes when it reaches one of these. One that fails is split, so a bad message fails alone. To keep
            order, a batch has one message of each group
            {name === "action.batch" && ", and only one in all on a serialized queue"}.
          </p>
        </div>
      )}
    </>
  );
}

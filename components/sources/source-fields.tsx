import type { ReactNode } from "react";
import { QueuePicker } from "../queues/name-pickers.tsx";
import { Field } from "../ui/field.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { Select } from "../ui/select.tsx";
import type { FormState } from "../ui/use-form.ts";
import { providers, type Source } from "./providers.ts";

export type SourceValues = Pick<Source, "provider" | "queue" | "description">;

const options = Object.entries(providers).map(([value, { label }]) => ({ value: value as Source["provider"], label }));

export function SourceFields({
  form,
  manager,
}: {
  form: Pick<FormState<SourceValues>, "bind">;
  manager: string;
}): ReactNode {
  return (
    <>
      <Field label="Provider" name="provider" hint="Decides how signatures are checked, and how repeats are known.">
        <Select options={options} {...form.bind("provider")} />
      </Field>
      <Field label="Queue or topic" name="queue" hint="Where verified requests are put.">
        <QueuePicker topics manager={manager} {...form.bind("queue")} />
      </Field>
      <DescriptionField {...form.bind("description")} />
    </>
  );
}

import type { ReactNode } from "react";
import { CustomerPicker } from "../customers/customer-picker.tsx";
import { Combobox } from "../ui/combobox.tsx";
import { Field } from "../ui/field.tsx";
import type { FormState } from "../ui/use-form.ts";
import type { ListedLabel } from "./topic-data.ts";

interface PublishFieldsProps {
  form: Pick<FormState<Record<"label" | "customer" | "body", string>>, "values" | "bind" | "set">;
  labels: ListedLabel[];
}

/** What decides which subscriptions get a message. A label brings its example, unless a body has been typed. */
export function PublishFields({ form, labels }: PublishFieldsProps): ReactNode {
  const { label, body } = form.values;
  const exampleOf = (wanted: string): string => labels.find(({ name }) => name === wanted)?.example ?? "";
  const untouched = body === "" || body === exampleOf(label);
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field optional label="Label" name="messages.0.label" hint="Pick one, or type any other.">
        <Combobox
          allowCustom
          noneLabel="No label"
          options={labels.map(({ name }) => name)}
          value={label}
          onChange={(next) => form.set({ label: next, body: untouched ? exampleOf(next) : body })}
        />
      </Field>
      <Field
        optional
        label="Customer"
        name="messages.0.customer"
        hint="Subscriptions that have no customer can get it either way."
      >
        <CustomerPicker everyone noneLabel="No customer" {...form.bind("customer")} />
      </Field>
    </div>
  );
}

import type { ReactNode } from "react";
import { ManagerPicker } from "../queues/name-pickers.tsx";
import { Field } from "../ui/field.tsx";
import { NameField } from "../ui/name-fields.tsx";
import type { FormState } from "../ui/use-form.ts";

/** What identifies a new object that lives on a manager. */
export function RefFields({
  form,
  hint,
}: {
  form: Pick<FormState<Record<"name" | "manager", string>>, "bind">;
  hint?: string;
}): ReactNode {
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <NameField hint={hint} {...form.bind("name")} />
      <Field label="Manager" name="manager">
        <ManagerPicker {...form.bind("manager")} />
      </Field>
    </div>
  );
}

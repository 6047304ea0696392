import type { ComponentProps, ReactNode } from "react";
import { Field } from "./field.tsx";
import { NumberInput } from "./number-input.tsx";

type NumberFieldProps = Pick<ComponentProps<typeof Field>, "label" | "name" | "hint"> &
  Pick<ComponentProps<typeof NumberInput>, "unit" | "min" | "max" | "step"> & {
    value: number;
    onChange: (value: number) => void;
  };

/** A number that must be given. It is NaN while empty, when the browser refuses to submit the form. */
export function NumberField({ label, name, hint, value, onChange, ...input }: NumberFieldProps): ReactNode {
  return (
    <Field label={label} name={name} hint={hint}>
      <NumberInput
        required
        min={0}
        {...input}
        value={Number.isNaN(value) ? null : value}
        onChange={(next) => onChange(next ?? Number.NaN)}
      />
    </Field>
  );
}

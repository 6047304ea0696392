"use client";

import type { ReactNode } from "react";
import { Field } from "./field.tsx";
import { Input } from "./input.tsx";

interface TextProps {
  value: string;
  onChange: (value: string) => void;
}

export function NameField({
  value,
  onChange,
  hint = "Letters, digits and . _ - / %",
}: TextProps & { hint?: string }): ReactNode {
  return (
    <Field label="Name" name="name" hint={hint}>
      <Input required mono value={value} onChange={(name) => onChange(name.trim())} />
    </Field>
  );
}

export function DescriptionField(props: TextProps): ReactNode {
  return (
    <Field optional label="Description" name="description">
      <Input {...props} />
    </Field>
  );
}

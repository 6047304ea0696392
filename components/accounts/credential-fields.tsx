"use client";

import type { ReactNode } from "react";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";

interface Bound {
  value: string;
  onChange: (value: string) => void;
}
type Labelled = Bound & { label?: string };

export function EmailField(bound: Bound): ReactNode {
  return (
    <Field label="Email" name="email">
      <Input required type="email" autoComplete="username" {...bound} />
    </Field>
  );
}

export function PasswordField({ label = "Password", ...bound }: Labelled): ReactNode {
  return (
    <Field label={label}>
      <Input required type="password" autoComplete="current-password" {...bound} />
    </Field>
  );
}

export function NewPasswordField({ label = "Password", ...bound }: Labelled): ReactNode {
  return (
    <Field label={label} name="password" hint="At least 8 characters.">
      <Input required type="password" autoComplete="new-password" minLength={8} maxLength={128} {...bound} />
    </Field>
  );
}

export function CodeField({ hint, ...bound }: Bound & { hint: string }): ReactNode {
  return (
    <Field label="Code" hint={hint}>
      <Input required mono autoFocus autoComplete="one-time-code" {...bound} />
    </Field>
  );
}

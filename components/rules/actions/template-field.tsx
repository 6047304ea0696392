"use client";

import type { ReactNode } from "react";
import { Field } from "../../ui/field.tsx";
import { CelEditor } from "../cel-editor.tsx";
import type { Fault } from "../rule-values.ts";
import type { ActionProps } from "./action-form.ts";

export function placeholder(expression: string): string {
  return `\${${expression}}`;
}

export function faultIn(faults: Fault[], key: string): Fault | undefined {
  return faults.find(({ field }) => field.startsWith(`action.${key}`));
}

interface TemplateProps extends Omit<ActionProps, "manager"> {
  label: string;
  setting: "path" | "label" | "body";
  example: string;
  hint?: string;
}

export function TemplateField({ form, faults, label, setting, example, hint }: TemplateProps): ReactNode {
  return (
    <Field optional={setting !== "body"} label={label} name={`action.${setting}`} hint={hint}>
      <CelEditor
        template
        tall={setting === "body"}
        label={label}
        placeholder={example}
        fault={faultIn(faults, setting)}
        {...form.bind(setting)}
      />
    </Field>
  );
}

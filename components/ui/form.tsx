"use client";

import { createContext, type ReactNode, use, useState } from "react";
import type { Problem } from "../api/problem.ts";
import { Button } from "./button.tsx";
import { Callout } from "./callout.tsx";
import { cn } from "./cn.ts";
import { ReadOnlyContext } from "./read-only.ts";
import type { Submission } from "./use-form.ts";

/** A field claims the problem that concerns it. The form shows any other, so no cause goes unseen. */
export const FormContext = createContext<{ problem: Problem | null; claim: (problem: Problem) => void } | null>(null);

/** A button that counts what it will touch can be wider than a phone. */
const wrapping = "h-auto min-h-8 max-w-full whitespace-normal py-1 max-sm:h-auto max-sm:min-h-9";

interface FormProps {
  form: Submission;
  submitLabel: string;
  destructive?: boolean;
  onCancel?: () => void;
  /** More buttons, on the left of the footer. */
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Form({ form, submitLabel, destructive, onCancel, actions, className, children }: FormProps): ReactNode {
  const [claimed, claim] = useState<Problem | null>(null);
  return (
    <form
      method="post"
      className={cn("flex flex-col gap-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles events through portals, so a form in a dialog would also submit the form that opened it.
        event.stopPropagation();
        void form.submit();
      }}
    >
      {/* A viewer cannot send any form, so nothing in one can be changed. */}
      <fieldset disabled={use(ReadOnlyContext)} className="contents">
        <FormContext value={{ problem: form.problem, claim }}>{children}</FormContext>
      </fieldset>
      {form.notice}
      {form.problem && form.problem !== claimed && <Callout tone="danger">{form.problem.detail}</Callout>}
      <div className="flex flex-wrap items-center justify-end gap-2 pt-1">
        {actions && <div className="mr-auto flex gap-2">{actions}</div>}
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant={destructive ? "danger" : "primary"} className={wrapping} pending={form.pending}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}

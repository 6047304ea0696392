"use client";

import { type ReactNode, use } from "react";
import { concernsField } from "../api/problem.ts";
import { FormContext } from "./form.tsx";

interface DisclosureProps {
  summary: string;
  open?: boolean;
  /** The inputs inside. A refusal that names one of them opens it. */
  fields?: string[];
  children: ReactNode;
}

/** Fields that most people leave alone. */
export function Disclosure({ summary, open, fields = [], children }: DisclosureProps): ReactNode {
  const problem = use(FormContext)?.problem;
  const refused = fields.some((field) => problem && concernsField(problem, field));
  return (
    <details
      ref={(details) => {
        if (details && refused) details.open = true;
      }}
      open={open}
      // The browser cannot point at an invalid control that is hidden.
      onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute("open", "")}
    >
      <summary className="font-medium text-muted leading-6">{summary}</summary>
      <div className="mt-3 space-y-4">{children}</div>
    </details>
  );
}

"use client";

import { createContext, type ReactNode, use, useEffect, useId, useLayoutEffect } from "react";
import { concernsField, detailUnder } from "../api/problem.ts";
import { cn } from "./cn.ts";
import { FormContext } from "./form.tsx";

interface ControlProps {
  id?: string;
  name?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: true;
}

const FieldContext = createContext<ControlProps>({});

/** The attributes that tie a control to the label, hint and error of the field around it. */
export function useControl(): ControlProps {
  return use(FieldContext);
}

/** Several controls that share one field, each with its own `aria-label`. */
export function ControlGroup({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  const { id, "aria-describedby": describedBy } = useControl();
  return (
    <fieldset
      id={id}
      tabIndex={-1}
      aria-labelledby={id && `${id}-label`}
      aria-describedby={describedBy}
      className={cn("min-w-0 outline-none", className)}
    >
      <FieldContext value={{}}>{children}</FieldContext>
    </fieldset>
  );
}

interface FieldProps {
  label: string;
  /** The API input that this field edits, as a dotted path. A refusal that names it is shown here. */
  name?: string;
  hint?: ReactNode;
  optional?: boolean;
  /** Puts the control before the label, for a switch or checkbox. */
  inline?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ label, name, hint, optional, inline, className, children }: FieldProps): ReactNode {
  const id = useId();
  const form = use(FormContext);
  const problem = name && form?.problem && concernsField(form.problem, name) ? form.problem : null;
  const claim = form?.claim;

  useLayoutEffect(() => {
    if (problem) claim?.(problem);
  }, [problem, claim]);
  useEffect(() => {
    if (problem) document.getElementById(id)?.focus();
  }, [problem, id]);

  return (
    <div
      className={cn(
        "grid min-w-0 content-start",
        inline ? "grid-cols-[auto_1fr] items-center gap-x-2.5" : "grid-cols-1 gap-1.5",
        className,
      )}
    >
      <label id={`${id}-label`} htmlFor={id} className={cn("font-medium", inline && "col-start-2 row-start-1")}>
        {label}
        {optional && <span className="ml-1.5 font-normal text-muted text-xs">optional</span>}
      </label>
      <FieldContext value={{ id, name, "aria-describedby": `${id}-notes`, "aria-invalid": problem ? true : undefined }}>
        {children}
      </FieldContext>
      <div id={`${id}-notes`} className={cn("wrap-anywhere space-y-1 text-xs empty:hidden", inline && "col-start-2")}>
        {name && problem && (
          <p role="alert" className="font-medium text-danger">
            {detailUnder(problem, name)}
          </p>
        )}
        {hint && <p className="text-muted">{hint}</p>}
      </div>
    </div>
  );
}

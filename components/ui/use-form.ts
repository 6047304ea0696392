import { hashKey } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { type Problem, problemOf } from "../api/problem.ts";
import { useUnsavedInput } from "./unsaved-input.ts";

export interface Submission {
  submit: () => Promise<void>;
  pending: boolean;
  problem: Problem | null;
  /** Shown above the buttons, for something that must be settled before the form can be sent. */
  notice?: ReactNode;
}

export interface FormState<Values> extends Submission {
  values: Values;
  set: (changes: Partial<Values>) => void;
  bind: <Key extends keyof Values>(key: Key) => { value: Values[Key]; onChange: (value: Values[Key]) => void };
  dirty: boolean;
  reset: () => void;
}

export function same(one: unknown, other: unknown): boolean {
  return hashKey([one]) === hashKey([other]);
}

/** The fields of `values` that differ from `initial`. */
export function changedFrom<Values extends object>(initial: Values, values: Values): Partial<Values> {
  const changed = Object.entries(values).filter(([key, value]) => !same(value, initial[key as keyof Values]));
  return Object.fromEntries(changed) as Partial<Values>;
}

interface Held<Values> extends Pick<FormState<Values>, "values" | "set" | "dirty" | "reset"> {
  /** Leaving now would lose something that was typed. */
  unsaved: boolean;
  send: () => Promise<unknown>;
}

/** All that a form does beside holding its values. When `send` rejects, the values stay and `problem` holds the cause. */
export function useFormState<Values>({ values, set, dirty, reset, unsaved, send }: Held<Values>): FormState<Values> & {
  clearProblem: () => void;
} {
  const [pending, setPending] = useState(false);
  const [problem, setProblem] = useState<Problem | null>(null);
  const clearProblem = (): void => setProblem(null);

  useUnsavedInput(unsaved);

  function edit(key: keyof Values, value: unknown): void {
    set({ [key]: value } as Partial<Values>);
    // What was said against a field's old value is not true of its new one.
    if (problem?.field?.split(".").includes(String(key))) clearProblem();
  }

  async function submit(): Promise<void> {
    if (pending) return;
    setPending(true);
    clearProblem();
    try {
      await send();
    } catch (error) {
      setProblem(problemOf(error));
    } finally {
      setPending(false);
    }
  }

  return {
    ...{ values, set, dirty, submit, pending, problem, clearProblem },
    bind: (key) => ({ value: values[key], onChange: (value) => edit(key, value) }),
    reset: () => {
      reset();
      clearProblem();
    },
  };
}

/**
 * Holds edits over `initial`. `onSubmit` also gets the changed fields alone.
 * A form that edits a named object uses `useObjectForm` instead, which knows of other people's changes.
 */
export function useForm<Values extends object>(
  initial: Values,
  onSubmit: (values: Values, changed: Partial<Values>) => Promise<unknown>,
): FormState<Values> {
  const [edits, setEdits] = useState<Partial<Values>>({});
  const [sent, setSent] = useState<Values>();
  const values = { ...initial, ...edits };
  const dirty = !same(values, initial);
  return useFormState({
    values,
    dirty,
    unsaved: dirty && !same(values, sent),
    set: (changes) => setEdits((earlier) => ({ ...earlier, ...changes })),
    reset: () => setEdits({}),
    send: () => onSubmit(values, changedFrom(initial, values)).then(() => setSent(values)),
  });
}

import { hashKey } from "@tanstack/react-query";
import { use, useEffect, useState } from "react";
import { type Problem, problemOf } from "../api/problem.ts";
import { CountUnsaved } from "./unsaved-input.ts";

export interface Submission {
  submit: () => Promise<void>;
  pending: boolean;
  problem: Problem | null;
}

export interface FormState<Values> extends Submission {
  values: Values;
  set: (changes: Partial<Values>) => void;
  bind: <Key extends keyof Values>(key: Key) => { value: Values[Key]; onChange: (value: Values[Key]) => void };
  dirty: boolean;
  reset: () => void;
}

function same(one: unknown, other: unknown): boolean {
  return hashKey([one]) === hashKey([other]);
}

function keep<Values>(edits: Partial<Values>, wanted: (key: keyof Values) => boolean): Partial<Values> {
  return Object.fromEntries(Object.entries(edits).filter(([key]) => wanted(key as keyof Values))) as Partial<Values>;
}

/** For an edit of an optional setting: emptied, it is cleared, and untouched, it is left out. */
export function nullIfEmptied(edit: string | undefined): string | null | undefined {
  return edit === "" ? null : edit;
}

/**
 * Holds edits over `initial`, so a live refresh updates untouched fields and never what was typed.
 * `onSubmit` also gets the changed fields alone: sending only those cannot undo a change made elsewhere.
 * When `onSubmit` rejects, the edits stay and `problem` holds the cause.
 */
export function useForm<Values extends object>(
  initial: Values,
  onSubmit: (values: Values, changed: Partial<Values>) => Promise<unknown>,
): FormState<Values> {
  const [edits, setEdits] = useState<Partial<Values>>({});
  const [pending, setPending] = useState(false);
  const [problem, setProblem] = useState<Problem | null>(null);
  const [{ seen, saved }, setBasis] = useState({ seen: initial, saved: {} as Partial<Values> });
  const changed = keep(edits, (key) => !same(edits[key], initial[key]));
  if (!same(seen, initial)) {
    setBasis({ seen: initial, saved: {} });
    // An edit that has been saved would otherwise hide a later change made elsewhere, and undo it at the next save.
    // It may come back in another form, as "60s" does as "1m", so it goes even if it still differs.
    setEdits(keep(changed, (key) => !same(changed[key], saved[key])));
  }
  const values = { ...initial, ...edits };
  const set = (changes: Partial<Values>): void => setEdits((earlier) => ({ ...earlier, ...changes }));
  const dirty = !same(values, initial);

  const countUnsaved = use(CountUnsaved);
  useEffect(() => {
    if (!dirty) return;
    countUnsaved(1);
    return () => countUnsaved(-1);
  }, [dirty, countUnsaved]);

  async function submit(): Promise<void> {
    if (pending) return;
    setPending(true);
    setProblem(null);
    try {
      await onSubmit(values, changed);
      // `initial` is still as it was before the save, so a refresh that overtook the answer counts as a change.
      setBasis({ seen: initial, saved: changed });
    } catch (error) {
      setProblem(problemOf(error));
    } finally {
      setPending(false);
    }
  }

  return {
    values,
    set,
    bind: (key) => ({ value: values[key], onChange: (value) => setEdits((earlier) => ({ ...earlier, [key]: value })) }),
    dirty,
    reset: () => {
      setEdits({});
      setProblem(null);
    },
    submit,
    pending,
    problem,
  };
}

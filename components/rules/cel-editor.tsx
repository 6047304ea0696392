"use client";

import { linter, setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { useQuery } from "@tanstack/react-query";
import CodeMirror from "@uiw/react-codemirror";
import { type ReactNode, use, useEffect, useId, useMemo, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { cn } from "../ui/cn.ts";
import { useControl } from "../ui/field.tsx";
import { FormContext } from "../ui/form.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { celColours, celCompletion, celTheme, escapeClosesCompletion } from "./cel-extensions.ts";
import type { Fault } from "./rule-values.ts";

const setup = {
  ...{ lineNumbers: false, foldGutter: false, highlightActiveLine: false, highlightSelectionMatches: false },
  ...{ autocompletion: false, closeBrackets: false, drawSelection: false, searchKeymap: false },
};

/** A fault that the check found while typing. It is left out if a refused save already shows the same words. */
export function FaultNote({ fault, id }: { fault: Fault | undefined; id?: string }): ReactNode {
  const refusal = use(FormContext)?.problem?.detail;
  if (!fault || fault.message === refusal) return null;
  return (
    <p id={id} role="alert" className="wrap-anywhere font-medium text-danger text-xs">
      {fault.message.replace(`${fault.field}: `, "")}
    </p>
  );
}

interface CelEditorProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  fault: Fault | undefined;
  placeholder?: string;
  /** The text is literal, with CEL only in its placeholders. */
  template?: boolean;
  tall?: boolean;
}

export function CelEditor({
  label,
  value,
  onChange,
  fault,
  placeholder,
  template = false,
  tall,
}: CelEditorProps): ReactNode {
  const noteId = useId();
  const { id = `${noteId}-editor`, "aria-describedby": hintId = "" } = useControl();
  const [view, setView] = useState<EditorView>();
  const { data: vocabulary } = useQuery(useTRPC().rules.vocabulary.queryOptions({}, { staleTime: Infinity }));
  const extensions = useMemo(
    () => [
      celTheme,
      escapeClosesCompletion,
      celColours(template),
      vocabulary ? celCompletion(vocabulary, template) : [],
      // Keeps the diagnostics when the editor is configured again.
      linter(null),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ id, "aria-label": label, "aria-describedby": `${noteId} ${hintId}` }),
    ],
    [vocabulary, template, label, id, noteId, hintId],
  );

  useEffect(() => {
    if (!view) return;
    const { state } = view;
    const from = Math.max(0, Math.min(fault?.offset ?? 0, state.doc.length - 1));
    const to = Math.min(Math.max(state.wordAt(from)?.to ?? 0, from + 1), state.doc.length);
    view.dispatch(setDiagnostics(state, fault ? [{ from, to, severity: "error", message: fault.message }] : []));
  }, [view, fault]);

  return (
    <div className="min-w-0 flex-1 space-y-1.5">
      <CodeMirror
        {...{ value, onChange, placeholder, extensions }}
        // It is no form control, so the form's disabled fieldset does not reach it.
        editable={!use(ReadOnlyContext)}
        theme="none"
        basicSetup={setup}
        indentWithTab={false}
        minHeight={tall ? "7rem" : undefined}
        onCreateEditor={setView}
        className={cn(
          "rounded-md border bg-surface -outline-offset-1 focus-within:outline-2 max-sm:text-[16px]",
          fault ? "border-danger outline-danger" : "border-line-strong outline-accent",
        )}
      />
      <FaultNote id={noteId} fault={fault} />
    </div>
  );
}

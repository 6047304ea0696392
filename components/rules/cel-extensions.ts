import {
  autocompletion,
  type Completion,
  closeCompletion,
  currentCompletions,
  snippetCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Outputs } from "../api/trpc.ts";

type Vocabulary = Outputs["rules"]["vocabulary"];

const floating = {
  background: "var(--color-raised)",
  border: "1px solid var(--color-line-strong)",
  borderRadius: "6px",
  boxShadow: "var(--shadow-overlay)",
};

export const celTheme = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  "& .cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "20px" },
  ".cm-content": { padding: "5px 0", caretColor: "var(--color-ink)" },
  ".cm-line": { padding: "0 10px" },
  ".cm-placeholder": { color: "var(--color-muted)" },
  ".cm-tooltip": floating,
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--font-mono)", fontSize: "12px", padding: "4px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 8px", borderRadius: "4px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--color-accent-soft)",
    color: "var(--color-ink)",
  },
  ".cm-completionMatchedText": { textDecoration: "none", color: "var(--color-accent)" },
  ".cm-completionDetail": {
    fontFamily: "var(--font-sans)",
    fontStyle: "normal",
    color: "var(--color-muted)",
    marginLeft: "12px",
  },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    backgroundColor: "var(--color-danger-soft)",
    textDecoration: "underline wavy var(--color-danger)",
  },
});

const celTokens = /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\b(\d[\d.]*|true|false|null)\b|\b(in\b|\w+(?=\())/g;
const placeholders = /(?<!\$)\$\{[^}]*\}?/g;

/** Colours CEL's literals and calls, or a template's placeholders. */
export function celColours(template: boolean): Extension {
  const marks = new MatchDecorator({
    regexp: template ? placeholders : celTokens,
    decoration: ([, text, constant]) =>
      Decoration.mark({ class: text ? "text-success" : constant ? "text-warning" : "text-accent" }),
  });
  return ViewPlugin.define(
    (view) => ({
      decorations: marks.createDeco(view),
      update(update: ViewUpdate): void {
        this.decorations = marks.updateDeco(update, this.decorations);
      },
    }),
    { decorations: ({ decorations }) => decorations },
  );
}

/** A dialog hears Escape before the editor does, and would close with all that was typed. The window hears it first. */
export const escapeClosesCompletion = ViewPlugin.define((view) => {
  const intercept = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && currentCompletions(view.state).length > 0 && closeCompletion(view))
      event.preventDefault();
  };
  window.addEventListener("keydown", intercept, true);
  return { destroy: () => window.removeEventListener("keydown", intercept, true) };
});

function callsOf({ functions }: Vocabulary, except: "method" | "function"): Completion[] {
  return functions
    .filter(({ style }) => style !== except)
    .map(({ name, type, description }) =>
      snippetCompletion(type.includes("()") ? `${name}()` : `${name}(#{})`, { label: name, detail: description }),
    );
}

export function celCompletion(vocabulary: Vocabulary, template: boolean): Extension {
  const methods = callsOf(vocabulary, "function");
  const names = [
    ...vocabulary.variables.map(({ name, description }) => ({ label: name, detail: description, boost: 1 })),
    ...callsOf(vocabulary, "method"),
  ];
  return autocompletion({
    icons: false,
    override: [
      ({ state, pos, explicit }) => {
        const before = state.sliceDoc(0, pos);
        const expression = template ? /(?<!\$)\$\{([^}]*)$/.exec(before)?.[1] : before;
        const code = expression?.replace(celTokens, (token, text) => (text ? "_" : token));
        // A quote that is left over opens the string that the cursor is in.
        if (code === undefined || /["']/.test(code)) return null;
        const [, dot, word = ""] = /(\.?)(\w*)$/.exec(code) ?? [];
        if (/^\d/.test(word) || !(word || explicit || (template && code === ""))) return null;
        return { from: pos - word.length, options: dot ? methods : names, validFor: /^\w*$/ };
      },
    ],
  });
}

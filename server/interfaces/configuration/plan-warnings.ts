import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { Warning, warningsOf } from "../../engine/routing/warnings.ts";
import { type Configuration, pathOfField } from "./read-configuration.ts";
import { fieldAt } from "./secret-references.ts";

/** Looking for near names reads every name, so only the first objects that have warnings get them. */
const MOST_WITH_SUGGESTIONS = 20;

export const PlanWarning = Warning.extend({
  line: z.int(),
  kind: z.string(),
  name: z.string(),
  manager: z.string().nullable(),
});

/** `draft` has the file applied, so a name that it defines further down is found, and one that it prunes is not. */
export function warningsOn(draft: Draft, { file, items }: Configuration): z.infer<typeof PlanWarning>[] {
  const inFile = new Set(items.flatMap(({ section, input }) => (section.kind === "rule" ? input.name : [])));
  let warned = 0;
  return items.flatMap(({ section: { kind, noun }, input, path }) => {
    const entry = draft.get(kind, input);
    // A trigger repeats its rules' warnings, which the file's own rules already give.
    const isOwn = ({ field }: Warning): boolean =>
      !field.startsWith("rules.") || !inFile.has(String(fieldAt(entry.settings, field)));
    const found = warningsOf(draft, entry, false).filter(isOwn);
    const worded =
      found.length > 0 && warned++ < MOST_WITH_SUGGESTIONS ? warningsOf(draft, entry, true).filter(isOwn) : found;
    return worded.map((warning) => ({
      line: file.lineOf([...path, ...pathOfField(warning.field)]),
      ...{ kind: noun, name: entry.name, manager: entry.manager || null, ...warning },
    }));
  });
}

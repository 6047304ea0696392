import type { RuleDraft } from "../../delivery/rules/check-draft.ts";
import { type Trial, tryDraft } from "../../delivery/rules/try-draft.ts";
import type { Names, Subject } from "../../expressions/subject.ts";
import type { Evaluator, Question } from "./evaluate-each.ts";

interface TrialQuestion extends Question {
  draft: RuleDraft;
  saved: RuleDraft | undefined;
  names: Names;
}

interface Trials {
  draft: Trial;
  saved: Trial | undefined;
}

export function tryBoth({ draft, saved, names }: TrialQuestion, subject: Subject): Trials {
  return { draft: tryDraft(draft, subject, names), saved: saved && tryDraft(saved, subject, names) };
}

export const trialEvaluator: Evaluator<TrialQuestion, Trials> = { moduleUrl: import.meta.url, answer: tryBoth };

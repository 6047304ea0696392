import { z } from "zod";
import { type Action, ActionTypeName } from "../../catalog/actions/actions.ts";
import { type Conditions, compileConditions } from "../../expressions/conditions.ts";
import { ConditionExplanation, explainConditions } from "../../expressions/explain.ts";
import type { Names, Subject } from "../../expressions/subject.ts";
import { digestOf } from "../../platform/secrets.ts";
import type { RuleDraft } from "./check-draft.ts";
import { type CompiledRule, compileRule } from "./compile-rule.ts";
import { renderAction } from "./render-action.ts";

const SHOWN_CHARACTERS = 16_384;

const RenderedAction = z.object({
  type: ActionTypeName,
  targets: z.array(z.string()).describe("The endpoint, the queues or the program."),
  body: z.string().optional().describe("Absent if the message passes unchanged."),
  contentType: z.string().optional(),
  path: z.string().optional(),
  label: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  args: z.array(z.string()),
  truncated: z.boolean().describe(`Whether its texts were cut, at ${SHOWN_CHARACTERS} characters in all.`),
});

export const Trial = z.object({
  verdict: z.enum(["match", "noMatch", "error"]),
  conditions: z.array(ConditionExplanation),
  action: RenderedAction.optional(),
  error: z.string().optional().describe("Why a condition or a template failed, which would dead-letter the message."),
});

/** The digest stands for the whole action, which is shown only in part. */
export type Trial = z.infer<typeof Trial> & { digest?: string };

interface CompiledDraft {
  conditions: Conditions;
  rule: CompiledRule | undefined;
}

const compiled = new WeakMap<RuleDraft, CompiledDraft>();

/** Refuses a condition or a template that does not compile. */
export function compileDraft(draft: RuleDraft): CompiledDraft {
  const { conditions = [], action } = draft;
  const known = compiled.get(draft) ?? {
    conditions: compileConditions(conditions),
    rule: action && compileRule({ description: "", conditions: [], action, stop: false }),
  };
  compiled.set(draft, known);
  return known;
}

function targetsOf({ effect }: CompiledRule): string[] {
  if (effect.kind === "call") return [effect.endpoint.name];
  return effect.command ? [effect.command.program] : effect.queues.map(({ name }) => name);
}

function tryAction({ type }: Action, rule: CompiledRule, subject: Subject, names: Names): Partial<Trial> {
  const content = renderAction(rule, subject, names);
  if (content.kind === "error") return { verdict: "error", error: content.message };
  const { kind: _kind, body, ...texts } = content;
  const whole = { ...texts, type, targets: targetsOf(rule), body: body?.toString() };
  let room = SHOWN_CHARACTERS;
  const cut = (text: string): string => {
    const shown = text.slice(0, Math.max(0, room)).toWellFormed();
    room -= text.length;
    return shown;
  };
  const shown = {
    ...whole,
    path: whole.path && cut(whole.path),
    label: whole.label && cut(whole.label),
    headers: whole.headers && Object.fromEntries(Object.entries(whole.headers).map(([name, it]) => [name, cut(it)])),
    args: whole.args.map(cut),
    body: whole.body && cut(whole.body),
  };
  const digest = digestOf(JSON.stringify(whole));
  return { action: { ...shown, truncated: room < 0 }, digest };
}

/** What a rule would do with one message. */
export function tryDraft(draft: RuleDraft, subject: Subject, names: Names): Trial {
  const { conditions, rule } = compileDraft(draft);
  const explained = explainConditions(conditions, subject, names);
  const decisive = explained.find(({ result }) => result !== "true");
  if (decisive?.result === "error") return { verdict: "error", conditions: explained, error: decisive.detail };
  if (decisive) return { verdict: "noMatch", conditions: explained };
  return {
    verdict: "match",
    conditions: explained,
    ...(draft.action && rule && tryAction(draft.action, rule, subject, names)),
  };
}

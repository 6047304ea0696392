import type { RuleSettings } from "../../catalog/settings/rule.ts";
import type { TriggerSettings } from "../../catalog/settings/trigger.ts";
import { evaluateRules, keyOfRule } from "../../delivery/triggers/evaluate-rules.ts";
import { type DeliveryData, isRetrieved } from "../../engine/messages/delivery-data.ts";
import type { Evaluator, Question } from "./evaluate-each.ts";

/** A queue's enabled trigger, as plain data. */
export interface TriggerOutline extends Pick<TriggerSettings, "processing" | "unmatched"> {
  id: number;
  name: string;
  rules: { name: string; settings: RuleSettings }[];
}

interface FateQuestion extends Question {
  data: DeliveryData;
  before: TriggerOutline[];
  after: TriggerOutline[];
}

/** A message can be both sent and removed: by a peek trigger, and then as unmatched by a retrieving one. */
export type Fate = "sent" | "discarded" | "deadLettered";

/** The rules that would act on the message, and how it would leave the queue if not by them. */
function outcomeUnder(
  triggers: TriggerOutline[],
  { facts, data }: FateQuestion,
): { acting: string[]; removal?: Exclude<Fate, "sent"> } {
  const acting: string[] = [];
  const policies = new Set<TriggerOutline["unmatched"]>();
  let retrieved = isRetrieved(data);
  let fails = false;
  const untried = triggers.filter(({ id }) => !data.actions?.some(({ trigger }) => trigger === id));
  const toEvaluate = untried.map(({ name: trigger, rules }) =>
    rules.map(({ name: rule, settings }) => ({ names: { trigger, rule }, settings, test: true })),
  );
  const evaluated = evaluateRules({ facts, triggers: toEvaluate });
  for (const trigger of triggers) {
    let matched = !untried.includes(trigger);
    for (const { name: rule } of trigger.rules) {
      const key = keyOfRule({ trigger: trigger.name, rule });
      const { verdict, content } = evaluated.get(key) ?? {};
      if (!verdict || verdict.kind === "noMatch") continue;
      matched = true;
      if (content?.kind === "content") acting.push(key);
      else fails = true;
    }
    if (trigger.processing === "peek") continue;
    retrieved ||= matched;
    policies.add(trigger.unmatched);
  }
  if (fails || (!retrieved && policies.has("deadLetter"))) return { acting, removal: "deadLettered" };
  return { acting, removal: !retrieved && policies.has("discard") ? "discarded" : undefined };
}

/** What would become of a waiting message because of the change: what the triggers will do anyway is left out. */
export function foreseeFate(question: FateQuestion): Fate[] {
  const after = outcomeUnder(question.after, question);
  if (after.acting.length === 0 && !after.removal) return [];
  // An unmatched message rests until the triggers change, even if a condition on the time has come true since.
  const before = outcomeUnder(question.data.unmatched ? [] : question.before, question);
  const fates: Fate[] = after.acting.some((rule) => !before.acting.includes(rule)) ? ["sent"] : [];
  return after.removal && after.removal !== before.removal ? [...fates, after.removal] : fates;
}

export const fateEvaluator: Evaluator<FateQuestion, Fate[]> = { moduleUrl: import.meta.url, answer: foreseeFate };

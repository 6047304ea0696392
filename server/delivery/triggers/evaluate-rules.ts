import type { RuleSettings } from "../../catalog/settings/rule.ts";
import type { Verdict } from "../../expressions/conditions.ts";
import { evaluateConditions } from "../../expressions/conditions.ts";
import type { MessageFacts, Names } from "../../expressions/subject.ts";
import { createSubject } from "../../expressions/subject.ts";
import type { Platform } from "../../platform/platform.ts";
import { asBuffer, threadTask } from "../../platform/threads.ts";
import type { CompiledRule } from "../rules/compile-rule.ts";
import { compileRule } from "../rules/compile-rule.ts";
import { renderAction } from "../rules/render-action.ts";
import type { Pass } from "./pass.ts";

/** `content` is there if the rule matched, or was not to be tested. */
export interface Evaluated {
  verdict?: Verdict;
  content?: ReturnType<typeof renderAction>;
}

export interface RuleToEvaluate {
  names: Names;
  settings: RuleSettings;
  /** False for a rule that has matched in an earlier pass. */
  test: boolean;
}

export function keyOfRule({ trigger, rule }: Names): string {
  return `${trigger} ${rule}`;
}

export function verdictOf({ evaluated, subject }: Pass, { conditions }: CompiledRule, names: Names): Verdict {
  return evaluated?.get(keyOfRule(names))?.verdict ?? evaluateConditions(conditions, subject, names);
}

export function contentOf(
  { evaluated, subject }: Pass,
  rule: CompiledRule,
  names: Names,
): ReturnType<typeof renderAction> {
  const content = evaluated?.get(keyOfRule(names))?.content;
  if (!content) return renderAction(rule, subject, names);
  return content.kind === "content" && content.body ? { ...content, body: asBuffer(content.body) } : content;
}

/** Runs in a worker thread. `triggers` has each trigger's rules, in order. */
export function evaluateRules(job: { facts: MessageFacts; triggers: RuleToEvaluate[][] }): Map<string, Evaluated> {
  const subject = createSubject({ ...job.facts, body: asBuffer(job.facts.body) });
  const evaluated = new Map<string, Evaluated>();
  for (const rules of job.triggers) {
    let stopped = false;
    for (const { names, settings, test } of rules) {
      if (test && stopped) continue;
      const rule = compileRule(settings);
      const verdict = test ? evaluateConditions(rule.conditions, subject, names) : undefined;
      const acts = !verdict || verdict.kind === "match";
      evaluated.set(keyOfRule(names), { verdict, content: acts ? renderAction(rule, subject, names) : undefined });
      stopped ||= rule.stop && verdict !== undefined && verdict.kind !== "noMatch";
    }
  }
  return evaluated;
}

const evaluateRulesTask = threadTask(import.meta.url, evaluateRules);

/** Has a worker thread do all the work on a large body at once, so that it is parsed once and off the event loop. */
export async function evaluateInThread({ threads }: Platform, pass: Pass, triggers: RuleToEvaluate[][]): Promise<void> {
  if (!triggers.flat().some(({ settings }) => compileRule(settings).hasExpressions)) return;
  pass.evaluated = await threads.run(pass.delivery.tenantId, evaluateRulesTask, {
    facts: pass.subject.facts,
    triggers,
  });
}

import type { Definition } from "../catalog/kinds.ts";
import type { RuleSettings } from "../catalog/settings/rule.ts";
import type { WatchingTrigger } from "../catalog/watch.ts";
import { evaluateConditions } from "../expressions/conditions.ts";
import type { ActionProgress } from "../messages/delivery.ts";
import { ERRED, MATCHED, type Step, type StoredVerdict } from "../messages/steps.ts";
import { compileRule } from "../rules/compile-rule.ts";
import { actionFailedStep, failForGood, type Pass } from "./pass.ts";

/** The rule versions that the delivery's unfinished actions matched, by action. */
export type MatchedVersions = ReadonlyMap<ActionProgress, RuleSettings> | undefined;

/** Which of the trigger's rules are to be evaluated now. */
function rulesToEvaluate(
  { delivery, watch }: Pass,
  { rules }: WatchingTrigger,
  own: ActionProgress[],
  now: number,
): Definition<"rule">[] {
  if (own.length === 0) return delivery.data.offered === watch.stamp ? [] : rules;
  if (own.some(({ status, retryAt = 0 }) => status === "rolledBack" && retryAt <= now)) return rules;
  return rules.filter(({ id }) => own.some(({ rule, version }) => rule === id && version === 0));
}

/**
 * Evaluates what the trigger has not yet decided, and leaves an action in the pass for each rule that matches.
 * It yields before each rule, so that the caller can let other work run.
 */
export function* matchRules(
  pass: Pass,
  watching: WatchingTrigger,
  matched: MatchedVersions,
  now: number,
): Generator<void> {
  const { trigger } = watching;
  const own = pass.actions.filter((action) => action.trigger === trigger.id);
  const rules = rulesToEvaluate(pass, watching, own, now);
  const superseded = own.filter(
    ({ status, version, retryAt = 0 }) => version === 0 || (status === "rolledBack" && retryAt <= now),
  );
  if (superseded.length > 0) pass.actions = pass.actions.filter((action) => !superseded.includes(action));
  if (rules.length === 0) return;

  const verdicts: StoredVerdict[] = [];
  const { arrivedAt, data } = pass.delivery;
  const step: Step = {
    type: "evaluated",
    trigger: trigger.id,
    at: now,
    verdicts,
    arrivedAt,
    backoutCount: data.backoutCount,
    hops: data.hops,
  };
  pass.steps.push(step);
  for (const rule of rules) {
    yield;
    const before = own.length > 0 ? own.find((action) => action.rule === rule.id) : undefined;
    const kept = before && matched?.get(before);
    const version = kept ? before.version : rule.revision;
    const { conditions, copies, stop } = compileRule(kept ?? rule.settings);
    const verdict = evaluateConditions(conditions, pass.subject, { trigger: trigger.name, rule: rule.name });
    verdicts.push([
      rule.id,
      version,
      verdict.kind === "match" ? MATCHED : verdict.kind === "error" ? ERRED : verdict.condition,
    ]);
    if (verdict.kind === "noMatch") continue;

    const fresh = { trigger: trigger.id, rule: rule.id, version, status: "pending" as const, copies };
    const action: ActionProgress = before
      ? Object.assign(before, fresh, { retryAt: undefined, failure: undefined, reply: undefined })
      : { ...fresh, attempts: 0, failures: 0 };
    pass.actions.push(action);
    if (verdict.kind === "error") {
      const detail = `Condition ${verdict.condition + 1} of the rule "${rule.name}" could not be evaluated. ${verdict.message}`;
      failForGood(action, "ruleError", detail);
      pass.steps.push(actionFailedStep(action, detail));
    } else if (stop) break;
  }
}

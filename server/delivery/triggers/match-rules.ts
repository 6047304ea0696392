import type { Definition } from "../../catalog/kinds.ts";
import type { RuleSettings } from "../../catalog/settings/rule.ts";
import type { WatchingTrigger } from "../../catalog/watch.ts";
import type { ActionProgress } from "../../engine/messages/delivery.ts";
import { ERRED, MATCHED, type StoredVerdict } from "../../engine/messages/steps.ts";
import { evaluateConditions } from "../../expressions/conditions.ts";
import { compileRule } from "../rules/compile-rule.ts";
import { actionFailedStep, failForGood, type Pass } from "./pass.ts";

/** The rule versions that the delivery's unfinished actions matched, by action. */
export type MatchedVersions = ReadonlyMap<ActionProgress, RuleSettings> | undefined;

const UNTRIED = { retryAt: undefined, failure: undefined, reply: undefined };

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

/** One trigger's turn at a message. */
export interface Matching {
  trigger: Definition<"trigger">;
  /** Those that the trigger has not yet decided, in order. */
  rules: Definition<"rule">[];
  /** The trigger's actions from earlier passes. */
  earlier: ActionProgress[];
  verdicts: StoredVerdict[];
}

/** The caller goes through the rules itself, so that it can let other work run between them. */
export function beginMatching(pass: Pass, watching: WatchingTrigger, now: number): Matching {
  const { trigger } = watching;
  const earlier = pass.actions.filter((action) => action.trigger === trigger.id);
  const rules = rulesToEvaluate(pass, watching, earlier, now);
  if (earlier.length > 0) {
    const superseded = ({ status, version, retryAt = 0 }: ActionProgress): boolean =>
      version === 0 || (status === "rolledBack" && retryAt <= now);
    pass.actions = pass.actions.filter((action) => !(earlier.includes(action) && superseded(action)));
  }
  const verdicts: StoredVerdict[] = [];
  if (rules.length > 0) {
    const { arrivedAt, data } = pass.delivery;
    const { backoutCount, hops } = data;
    pass.steps.push({ type: "evaluated", trigger: trigger.id, at: now, verdicts, arrivedAt, backoutCount, hops });
  }
  return { trigger, rules, earlier, verdicts };
}

/** Leaves an action in the pass if the rule matches. Returns whether the trigger's later rules are to be skipped. */
export function matchRule(
  pass: Pass,
  { trigger, earlier, verdicts }: Matching,
  rule: Definition<"rule">,
  matched: MatchedVersions,
): boolean {
  const before = earlier.length > 0 ? earlier.find((action) => action.rule === rule.id) : undefined;
  const kept = before && matched?.get(before);
  const version = kept ? before.version : rule.revision;
  const { conditions, copies, stop } = compileRule(kept ?? rule.settings);
  const verdict = evaluateConditions(conditions, pass.subject, { trigger: trigger.name, rule: rule.name });
  verdicts.push([
    rule.id,
    version,
    verdict.kind === "match" ? MATCHED : verdict.kind === "error" ? ERRED : verdict.condition,
  ]);
  if (verdict.kind === "noMatch") return false;

  const action: ActionProgress = before
    ? Object.assign(before, { version, status: "pending", copies }, UNTRIED)
    : { trigger: trigger.id, rule: rule.id, version, status: "pending", copies, attempts: 0, failures: 0 };
  pass.actions.push(action);
  if (verdict.kind === "match") return stop;
  const detail = `Condition ${verdict.condition + 1} of the rule "${rule.name}" could not be evaluated. ${verdict.message}`;
  failForGood(action, "ruleError", detail);
  pass.steps.push(actionFailedStep(action, detail));
  return false;
}

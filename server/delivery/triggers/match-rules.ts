import type { Definition } from "../../catalog/kinds.ts";
import type { WatchingTrigger } from "../../catalog/watch.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import type { StoredVerdict } from "../../engine/messages/steps.ts";
import { ERRED, MATCHED } from "../../engine/messages/steps.ts";
import { hasLargeBody } from "../../expressions/large-body.ts";
import { compileRule } from "../rules/compile-rule.ts";
import type { RuleToEvaluate } from "./evaluate-rules.ts";
import { evaluateInThread, verdictOf } from "./evaluate-rules.ts";
import type { Pass, PassHost } from "./pass.ts";
import { giveUp, settingsOf } from "./pass.ts";

const UNTRIED = { retryAt: undefined, failure: undefined, reply: undefined, holdsLaterRules: undefined };

/** One trigger's turn at a message. */
interface Matching {
  watching: WatchingTrigger;
  /** The rules that the trigger has not yet decided, in order. */
  rules: Definition<"rule">[];
  /** The trigger's actions from earlier passes. */
  earlier: ActionProgress[];
}

/** Whether the action's rule is to be evaluated again, as after a redrive or for a transaction's next try. */
function isSuperseded({ status, version, retryAt = 0 }: ActionProgress, now: number): boolean {
  return version === 0 || (status === "rolledBack" && retryAt <= now);
}

function matchingOf({ delivery, watch, actions }: Pass, watching: WatchingTrigger, now: number): Matching {
  const { trigger, rules } = watching;
  const earlier = actions.filter((action) => action.trigger === trigger.id);
  if (earlier.length === 0)
    return { watching, earlier, rules: delivery.data.offered === watch.fingerprint ? [] : rules };
  const again = earlier.filter((action) => isSuperseded(action, now));
  const everyUndecided = again.some(({ status, holdsLaterRules }) => status === "rolledBack" || holdsLaterRules);
  const isDue = ({ id }: Definition<"rule">): boolean => {
    const action = earlier.find(({ rule }) => rule === id);
    return action ? again.includes(action) : everyUndecided;
  };
  const stop = rules.findIndex(
    (rule) => rule.settings.stop && earlier.some((it) => it.rule === rule.id && it.committed),
  );
  return { watching, earlier, rules: (stop < 0 ? rules : rules.slice(0, stop)).filter(isDue) };
}

/** Leaves an action in the pass if the rule matches. Returns whether the trigger's later rules are to be skipped. */
function matchRule(
  pass: Pass,
  { watching, earlier }: Matching,
  rule: Definition<"rule">,
  verdicts: StoredVerdict[],
): boolean {
  const { trigger } = watching;
  const before = earlier.length > 0 ? earlier.find((action) => action.rule === rule.id) : undefined;
  const version = before?.version || rule.revision;
  const compiled = compileRule(settingsOf(pass, rule, before));
  const verdict = verdictOf(pass, compiled, { trigger: trigger.name, rule: rule.name });
  verdicts.push([
    rule.id,
    version,
    verdict.kind === "match" ? MATCHED : verdict.kind === "error" ? ERRED : verdict.condition,
  ]);
  if (verdict.kind === "noMatch") return false;

  const { copies, stop } = compiled;
  const retrieves = trigger.settings.processing !== "peek" || undefined;
  const action: ActionProgress = before
    ? Object.assign(before, { version, status: "pending", copies, retrieves }, UNTRIED)
    : { trigger: trigger.id, rule: rule.id, version, status: "pending", copies, retrieves, attempts: 0, failures: 0 };
  pass.actions.push(action);
  if (verdict.kind === "error") {
    const held = stop ? ", so the rules that it might have stopped wait for a redrive" : "";
    const detail = `Condition ${verdict.condition + 1} of the rule "${rule.name}" could not be evaluated${held}. ${verdict.message}`;
    action.holdsLaterRules = stop || undefined;
    giveUp(pass, action, "ruleError", detail);
  }
  return stop;
}

/** The rules that are to be tested, and those of earlier passes whose content is still to be built. */
function rulesToEvaluate(pass: Pass, { watching: { trigger }, rules, earlier }: Matching): RuleToEvaluate[] {
  const unfinished = earlier.flatMap((it) => (it.status === "pending" && pass.catalog.byId("rule", it.rule)) || []);
  return [...rules, ...unfinished.filter(({ id }) => !rules.some((rule) => rule.id === id))].map((rule, index) => ({
    names: { trigger: trigger.name, rule: rule.name },
    settings: settingsOf(
      pass,
      rule,
      earlier.find((action) => action.rule === rule.id),
    ),
    test: index < rules.length,
  }));
}

/**
 * Evaluates the rules that the pass's triggers have not yet decided. It yields what its caller must wait for: a worker
 * thread, or a turn after a costly rule. So the usual pass reaches its call without a wait, and within its slice.
 */
export function* matchRules(host: PassHost, pass: Pass): Generator<Promise<void>> {
  const { delivery } = pass;
  const now = host.clock.now();
  const matchings = pass.triggers.map((watching) => matchingOf(pass, watching, now));
  if (hasLargeBody(pass.message))
    yield evaluateInThread(
      host,
      pass,
      matchings.map((matching) => rulesToEvaluate(pass, matching)),
    );
  for (const matching of matchings) {
    const { watching, rules, earlier } = matching;
    if (earlier.length > 0)
      pass.actions = pass.actions.filter((it) => !(earlier.includes(it) && isSuperseded(it, now)));
    if (rules.length === 0) continue;
    const verdicts: StoredVerdict[] = [];
    const {
      arrivedAt,
      data: { backoutCount, hops },
    } = delivery;
    pass.steps.push({
      type: "evaluated",
      trigger: watching.trigger.id,
      at: now,
      verdicts,
      arrivedAt,
      backoutCount,
      hops,
    });
    for (const rule of rules) {
      if (host.turns.overrun) yield host.turns.pause(delivery);
      if (matchRule(pass, matching, rule, verdicts)) break;
    }
  }
}

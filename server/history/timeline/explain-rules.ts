import type { RuleSettings } from "../../catalog/settings/rule.ts";
import { isCustomers } from "../../catalog/webhook-of.ts";
import { ruleAtVersion } from "../../delivery/rules/rule-version.ts";
import { propertyHeaders } from "../../delivery/triggers/property-headers.ts";
import { type AttemptStep, ERRED, MATCHED, type StoredVerdict } from "../../engine/messages/steps.ts";
import type { ConditionExplanation } from "../../expressions/explain.ts";
import type { MessageFacts } from "../../expressions/subject.ts";
import type { Platform } from "../../platform/platform.ts";
import { evaluateEach } from "../search/evaluate-each.ts";
import { describeAttempt } from "./describe-step.ts";
import { previewOf, type RuleAnswer, type RuleQuestion, ruleEvaluator } from "./run-rule-again.ts";
import type { Happening } from "./timeline-event.ts";
import type { Viewer } from "./viewer.ts";

/** Each explanation may use a whole evaluation budget, so a timeline stops explaining after this long. */
const EXPLAINING_MS = 2000;

/**
 * A timeline event whose details come from evaluating a rule again: `question` says what to evaluate, and `tell` words
 * the answer.
 */
export interface Explainable {
  question: RuleQuestion | undefined;
  tell(answer: RuleAnswer | undefined): Happening;
}

export function whyNot({ source, detail, values }: ConditionExplanation): string {
  const seen = values.map(({ expression, value }) => `${expression} was ${value}`).join(", ");
  return detail ? `${source}: ${detail}` : `${source} was false${seen && ` (${seen})`}.`;
}

/** Works out, from the rule versions that ran, what their conditions saw and what their actions sent. */
export class RuleExplainer {
  readonly #platform: Platform;
  readonly #viewer: Viewer;
  #spentMs = 0;

  constructor(platform: Platform, viewer: Viewer) {
    this.#platform = platform;
    this.#viewer = viewer;
  }

  async verdict(facts: MessageFacts | undefined, triggerId: number, stored: StoredVerdict): Promise<Explainable> {
    const [ruleId, version, outcome] = stored;
    const names = { trigger: this.#viewer.name("trigger", triggerId), rule: this.#viewer.name("rule", ruleId) };
    const result = outcome === MATCHED ? "matched" : outcome === ERRED ? "error" : "notMatched";
    const verb = { matched: "matched", error: "could not be evaluated", notMatched: "did not match" }[result];
    const rule = facts && (await this.#ruleAt(ruleId, version));
    return {
      question: rule && { part: "conditions", conditions: rule.conditions, facts, names },
      tell(answer) {
        const conditions = answer?.conditions ?? [];
        const culprit = result === "matched" ? undefined : conditions.find((condition) => condition.result !== "true");
        const summary = `The rule "${names.rule}" ${verb}${culprit ? `: ${whyNot(culprit)}` : "."}`;
        return { type: "verdict", summary, ...names, version, result, conditions, stop: rule?.stop };
      },
    };
  }

  async attempt(facts: MessageFacts | undefined, step: AttemptStep): Promise<Explainable> {
    const attempt = describeAttempt(this.#viewer, step);
    const webhook = this.#viewer.catalog.endpoint(step.endpoint);
    if (facts && webhook?.subscription) {
      const headers = {
        ...(!step.batch && propertyHeaders(facts, step.number, isCustomers(webhook))),
        "content-type": facts.contentType,
      };
      return { question: undefined, tell: () => ({ ...attempt, request: { headers, ...previewOf(facts.body) } }) };
    }
    if (!facts || !step.rule || !step.version) return { question: undefined, tell: () => attempt };
    const names = { trigger: attempt.trigger ?? "", rule: attempt.rule ?? "" };
    const rule = await this.#ruleAt(step.rule, step.version);
    return {
      question: rule && { part: "action", rule, facts, names },
      tell(answer) {
        if (!answer?.request) return attempt;
        const { contentType, headers: built, body, size } = answer.request;
        const headers = {
          ...(!step.batch && propertyHeaders(facts, step.number)),
          "content-type": contentType,
          ...built,
        };
        return { ...attempt, request: { headers, body, size } };
      },
    };
  }

  /** All of a message's questions together, so that a large body goes to a thread and is parsed once for many. */
  async answer(explainables: Pick<Explainable, "question">[]): Promise<Map<RuleQuestion | undefined, RuleAnswer>> {
    const questions = this.#spentMs > EXPLAINING_MS ? [] : explainables.flatMap(({ question }) => question ?? []);
    const answers = new Map<RuleQuestion | undefined, RuleAnswer>();
    const { tenantId } = this.#viewer.catalog;
    for await (const answer of evaluateEach(this.#platform.threads, tenantId, ruleEvaluator, questions)) {
      answers.set(questions[answers.size], answer);
      this.#spentMs += answer.ms;
      if (this.#spentMs > EXPLAINING_MS) break;
    }
    return answers;
  }

  async #ruleAt(id: number, version: number): Promise<RuleSettings | undefined> {
    const rule = this.#viewer.catalog.byId("rule", id);
    if (!rule || this.#spentMs > EXPLAINING_MS) return undefined;
    return ruleAtVersion(this.#platform, rule, version);
  }
}

import { type CompiledRule, compileRule } from "../../delivery/rules/compile-rule.ts";
import { renderAction } from "../../delivery/rules/render-action.ts";
import { ruleAtVersion } from "../../delivery/rules/rule-version.ts";
import { propertyHeaders } from "../../delivery/triggers/property-headers.ts";
import { type AttemptStep, ERRED, MATCHED, type StoredVerdict } from "../../engine/messages/steps.ts";
import { type ConditionExplanation, explainConditions } from "../../expressions/explain.ts";
import type { Subject } from "../../expressions/subject.ts";
import type { Platform } from "../../platform/platform.ts";
import { describeAttempt } from "./describe-step.ts";
import type { Happening } from "./timeline-event.ts";
import type { Viewer } from "./viewer.ts";

const PREVIEW_BYTES = 4096;
/** Each explanation may use a whole evaluation budget, so a timeline stops explaining after this long. */
const EXPLAINING_MS = 2000;

function whyNot({ source, detail, values }: ConditionExplanation): string {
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

  async verdict(subject: Subject | undefined, triggerId: number, stored: StoredVerdict): Promise<Happening> {
    const [ruleId, version, outcome] = stored;
    const names = { trigger: this.#viewer.name("trigger", triggerId), rule: this.#viewer.name("rule", ruleId) };
    const explained =
      subject && (await this.#withRule(ruleId, version, (rule) => explainConditions(rule.conditions, subject, names)));
    const conditions = explained ?? [];
    const result = outcome === MATCHED ? "matched" : outcome === ERRED ? "error" : "notMatched";
    const verb = { matched: "matched", error: "could not be evaluated", notMatched: "did not match" }[result];
    const culprit = result === "matched" ? undefined : conditions.find((condition) => condition.result !== "true");
    const summary = `The rule "${names.rule}" ${verb}${culprit ? `: ${whyNot(culprit)}` : "."}`;
    return { type: "verdict", summary, ...names, version, result, conditions };
  }

  async attempt(subject: Subject | undefined, step: AttemptStep): Promise<Happening> {
    const attempt = describeAttempt(this.#viewer, step);
    if (!subject || !step.rule || !step.version) return attempt;
    const names = { trigger: attempt.trigger ?? "", rule: attempt.rule ?? "" };
    const content = await this.#withRule(step.rule, step.version, (rule) => renderAction(rule, subject, names));
    if (content?.kind !== "content") return attempt;
    const { body = subject.facts.body, contentType = subject.facts.contentType } = content;
    const headers = { ...propertyHeaders(subject.facts, step.number), "content-type": contentType, ...content.headers };
    return { ...attempt, request: { headers, body: body.toString("utf8", 0, PREVIEW_BYTES), size: body.length } };
  }

  async #withRule<T>(id: number, version: number, use: (rule: CompiledRule) => T): Promise<T | undefined> {
    const rule = this.#viewer.catalog.byId("rule", id);
    if (!rule || this.#spentMs > EXPLAINING_MS) return undefined;
    const settings = await ruleAtVersion(this.#platform, rule, version);
    const startedAt = performance.now();
    const result = use(compileRule(settings));
    this.#spentMs += performance.now() - startedAt;
    return result;
  }
}

import type { Meaning, TemplateSetting } from "../../catalog/actions/action-type.ts";
import { meaningOf } from "../../catalog/actions/actions.ts";
import type { RuleSettings } from "../../catalog/settings/rule.ts";
import { type Conditions, compileConditions } from "../../expressions/conditions.ts";
import { compileTemplate, type Place, placeOf, type Template } from "../../expressions/template.ts";

const DEFAULT_BUILT_TYPE = "application/json";

export interface CompiledRule extends Omit<Meaning, "templates"> {
  conditions: Conditions;
  stop: boolean;
  /** How many copies of a message its action makes. */
  copies: number;
  templates: { builds: TemplateSetting["builds"]; template: Template }[];
  /** Whether it has any condition or template, and so might read the body. */
  hasExpressions: boolean;
}

const PLACES = { path: "url", label: "text", argument: "argument" } satisfies Record<string, Place>;

/** Where a template's values land decides how they are escaped. */
function placeFor({ builds }: TemplateSetting, { effect, contentType }: Meaning): Place {
  if (typeof builds !== "string") return effect.kind === "call" ? "header" : "text";
  return builds === "body" ? placeOf(contentType ?? DEFAULT_BUILT_TYPE) : PLACES[builds];
}

export function compileSetting(setting: TemplateSetting, meaning: Meaning): Template {
  return compileTemplate(setting.source, placeFor(setting, meaning), `action.${setting.field}`);
}

function compile({ conditions, action, stop }: RuleSettings): CompiledRule {
  const meaning = meaningOf(action);
  const { effect, templates, contentType } = meaning;
  return {
    conditions: compileConditions(conditions),
    effect,
    stop,
    copies: effect.kind === "puts" ? effect.queues.length : Number(effect.reply === true),
    contentType: contentType ?? (templates.some(({ builds }) => builds === "body") ? DEFAULT_BUILT_TYPE : undefined),
    templates: templates.map((setting) => ({ builds: setting.builds, template: compileSetting(setting, meaning) })),
    hasExpressions: conditions.length + templates.length > 0,
  };
}

const compiled = new WeakMap<RuleSettings, CompiledRule>();

/** Refuses a condition or a template that does not compile. */
export function compileRule(settings: RuleSettings): CompiledRule {
  let rule = compiled.get(settings);
  if (!rule) {
    rule = compile(settings);
    compiled.set(settings, rule);
  }
  return rule;
}

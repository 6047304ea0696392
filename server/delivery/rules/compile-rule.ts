import type { Action, RuleSettings } from "../../catalog/settings/rule.ts";
import { type Conditions, compileConditions } from "../../expressions/conditions.ts";
import { compileTemplate, type Place, placeOf, type Template } from "../../expressions/template.ts";

export const DEFAULT_BUILT_TYPE = "application/json";

export interface CompiledRule {
  conditions: Conditions;
  action: Action;
  stop: boolean;
  /** How many copies of a message its action makes. */
  copies: number;
  body?: Template;
  path?: Template;
  label?: Template;
  headers: [name: string, value: Template][];
  args: Template[];
  /** Whether it has any condition or template, and so might read the body. */
  hasExpressions: boolean;
}

function compile({ conditions, action, stop }: RuleSettings): CompiledRule {
  const template = (source: string | undefined, place: Place, field: string): Template | undefined =>
    source === undefined ? undefined : compileTemplate(source, place, `action.${field}`);
  const webhook = action.type === "webhook" ? action : undefined;
  const rule: Omit<CompiledRule, "hasExpressions"> = {
    conditions: compileConditions(conditions),
    action,
    stop,
    copies: action.type === "forward" ? action.queues.length : webhook && !webhook.reply ? 0 : 1,
    body: template(action.body, placeOf(action.contentType ?? DEFAULT_BUILT_TYPE), "body"),
    path: template(webhook?.path, "url", "path"),
    label: template(action.type === "forward" ? action.label : undefined, "text", "label"),
    headers: Object.entries(action.headers ?? {}).map(([name, source]) => [
      name.toLowerCase(),
      compileTemplate(source, webhook ? "header" : "text", `action.headers.${name}`),
    ]),
    args: (action.type === "command" ? action.args : []).map((source, index) =>
      compileTemplate(source, "argument", `action.args.${index}`),
    ),
  };
  const { body, path, label, headers, args } = rule;
  return {
    ...rule,
    hasExpressions: Boolean(body ?? path ?? label) || conditions.length + headers.length + args.length > 0,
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

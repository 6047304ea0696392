import type { Inputs, Outputs } from "../api/trpc.ts";
import type { FieldGroup } from "../changes/merge-edits.ts";
import { type ActionValues, blankAction, formOf } from "./actions/action-forms.ts";
import { type Clause, readClause } from "./clause.ts";

export type Rule = Outputs["rules"]["get"];
export type RuleSettings = Pick<Rule, "description" | "conditions" | "action" | "stop">;
export type Fault = Outputs["rules"]["check"]["errors"][number];
export type Draft = Required<Inputs["rules"]["check"]>;
type Action = Draft["action"];

/** `source` is what is saved. With a clause it is edited in the form, and otherwise as CEL. */
export interface Condition {
  source: string;
  clause: Clause | null;
}

export interface RuleValues extends ActionValues {
  name: string;
  description: string;
  stop: boolean;
  conditions: Condition[];
  type: Action["type"];
  body: string;
  /** Whether `body` replaces the message's own. An empty `body` cannot tell, since it is a valid template. */
  buildsBody: boolean;
  contentType: string;
  headers: [string, string][];
}

const blank: RuleValues = {
  ...{ name: "", description: "", stop: false, conditions: [], type: "webhook" },
  ...{ body: "", buildsBody: false, contentType: "", headers: [] },
  ...blankAction,
};

export const actionFields: FieldGroup<RuleValues> = [
  "type",
  ...(["body", "buildsBody", "contentType", "headers"] as const),
  ...(Object.keys(blankAction) as (keyof ActionValues)[]),
];

export function valuesOf(rule?: Rule): RuleValues {
  if (!rule) return blank;
  const { name, description, stop, conditions, action } = rule;
  return {
    ...blank,
    ...formOf(action.type).valuesOf(action),
    ...{ name, description, stop, type: action.type, body: action.body ?? "", contentType: action.contentType ?? "" },
    conditions: conditions.map((source) => ({ source, clause: readClause(source) })),
    buildsBody: action.body !== undefined,
    headers: Object.entries(action.headers ?? {}),
  };
}

function actionOf(values: RuleValues): Action {
  return {
    ...formOf(values.type).actionOf(values),
    body: values.buildsBody ? values.body : undefined,
    contentType: values.contentType || undefined,
    headers: values.headers.length > 0 ? Object.fromEntries(values.headers) : undefined,
  };
}

export function inputOf(values: RuleValues): Inputs["rules"]["put"] & Draft {
  const { name, description, stop, conditions } = values;
  return { name, description, stop, conditions: conditions.map(({ source }) => source), action: actionOf(values) };
}

/** The conditions and templates with stand-in targets, so that they can be checked and tried before a target is chosen. */
export function draftOf(values: RuleValues): Draft {
  const { conditions, action } = inputOf({
    ...values,
    ...formOf(values.type).standIns(values),
    headers: values.headers.filter(([name]) => name),
  });
  return { conditions, action };
}

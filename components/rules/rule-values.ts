import type { Inputs, Outputs } from "../api/trpc.ts";
import type { FieldGroup } from "../changes/merge-edits.ts";
import { readDelays, writeDelays } from "../endpoints/retry-delays.ts";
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

/** Holds the fields of every type of action, so that trying another type loses nothing. */
export interface RuleValues {
  name: string;
  description: string;
  stop: boolean;
  conditions: Condition[];
  type: Action["type"];
  body: string;
  /** Whether an empty body is sent, in place of the message's own. */
  buildsBody: boolean;
  contentType: string;
  headers: [string, string][];
  endpoint: string;
  path: string;
  reply: boolean;
  cloudEvent: "" | "binary" | "structured";
  queues: string[];
  label: string;
  initiationQueue: string;
  program: string;
  args: string[];
  timeoutSeconds: number | null;
  retry: string;
}

const blank: RuleValues = {
  ...{ name: "", description: "", stop: false, conditions: [], type: "webhook" },
  ...{ body: "", buildsBody: false, contentType: "", headers: [] },
  ...{ endpoint: "", path: "", reply: false, cloudEvent: "", queues: [""], label: "" },
  ...{ initiationQueue: "", program: "", args: [], timeoutSeconds: null, retry: "" },
};

export const actionFields: FieldGroup<RuleValues> = [
  "type",
  ...(["body", "buildsBody", "contentType", "headers", "endpoint", "path", "reply", "cloudEvent"] as const),
  ...(["queues", "label", "initiationQueue", "program", "args", "timeoutSeconds", "retry"] as const),
];

export function valuesOf(rule?: Rule): RuleValues {
  if (!rule) return blank;
  const { name, description, stop, conditions, action } = rule;
  return {
    ...blank,
    ...action,
    ...{ name, description, stop },
    conditions: conditions.map((source) => ({ source, clause: readClause(source) })),
    buildsBody: action.body !== undefined,
    headers: Object.entries(action.headers ?? {}),
    retry: action.type === "command" ? writeDelays(action.retry.delaysSeconds) : "",
  };
}

function actionOf(values: RuleValues): Action {
  const { type, endpoint, queues, initiationQueue, program, args } = values;
  const content = {
    body: values.buildsBody ? values.body : undefined,
    contentType: values.contentType || undefined,
    headers: values.headers.length > 0 ? Object.fromEntries(values.headers) : undefined,
  };
  switch (type) {
    case "webhook":
      return {
        type,
        endpoint,
        path: values.path || undefined,
        reply: values.reply || undefined,
        cloudEvent: values.cloudEvent || undefined,
        ...content,
      };
    case "forward":
      return { type, queues, label: values.label || undefined, ...content };
    case "command":
      return {
        type,
        initiationQueue,
        program,
        args,
        timeoutSeconds: values.timeoutSeconds ?? undefined,
        retry: readDelays(values.retry),
        ...content,
      };
  }
}

export function inputOf(values: RuleValues): Inputs["rules"]["put"] & Draft {
  const { name, description, stop, conditions } = values;
  return { name, description, stop, conditions: conditions.map(({ source }) => source), action: actionOf(values) };
}

/** The conditions and templates with stand-in targets, so that they can be checked and tried before a target is chosen. */
export function draftOf(values: RuleValues): Draft {
  const { conditions, action } = inputOf({
    ...values,
    endpoint: values.endpoint || "-",
    queues: values.queues.some(Boolean) ? values.queues.filter(Boolean) : ["-"],
    initiationQueue: values.initiationQueue || "-",
    program: values.program || "-",
    headers: values.headers.filter(([name]) => name),
    retry: "",
  });
  return { conditions, action };
}

import type { Names, Subject } from "../../expressions/subject.ts";
import { renderTemplate, type Template } from "../../expressions/template.ts";
import { type CompiledRule, DEFAULT_BUILT_TYPE } from "./compile-rule.ts";

/** What an action's templates make of one message. What is absent passes unchanged. */
export interface Content {
  kind: "content";
  body?: Buffer;
  contentType?: string;
  path?: string;
  label?: string;
  headers?: Record<string, string>;
  args: string[];
}

export const UNCHANGED: Content = { kind: "content", args: [] };

export function renderAction(
  rule: CompiledRule,
  subject: Subject,
  names: Names,
): Content | { kind: "error"; message: string } {
  const { body, path, label, headers, args, action } = rule;
  if (!body && !path && !label && !action.contentType && headers.length + args.length === 0) return UNCHANGED;
  let failure: string | undefined;
  const render = (template: Template, what: string): string => {
    const rendering = failure === undefined ? renderTemplate(template, subject, names) : undefined;
    if (rendering?.kind === "error") failure = `The ${what} could not be built. ${rendering.message}`;
    return rendering?.kind === "rendered" ? rendering.text : "";
  };
  const content: Content = {
    kind: "content",
    body: body && Buffer.from(render(body, "body")),
    contentType: action.contentType ?? (body && DEFAULT_BUILT_TYPE),
    path: path && render(path, "path"),
    label: label && render(label, "label"),
    headers:
      headers.length > 0
        ? Object.fromEntries(headers.map(([name, value]) => [name, render(value, `header ${name}`)]))
        : undefined,
    args: args.map((argument, index) => render(argument, `argument ${index + 1}`)),
  };
  return failure === undefined ? content : { kind: "error", message: failure };
}

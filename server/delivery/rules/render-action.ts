import type { Names, Subject } from "../../expressions/subject.ts";
import { renderTemplate } from "../../expressions/template.ts";
import type { CompiledRule } from "./compile-rule.ts";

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
  { templates, contentType }: CompiledRule,
  subject: Subject,
  names: Names,
): Content | { kind: "error"; message: string } {
  if (templates.length === 0 && !contentType) return UNCHANGED;
  const content: Content = { kind: "content", contentType, args: [] };
  for (const { builds, template } of templates) {
    const rendering = renderTemplate(template, subject, names);
    if (rendering.kind === "error") {
      const part = typeof builds === "string" ? builds : `header ${builds.header}`;
      const number = builds === "argument" ? ` ${content.args.length + 1}` : "";
      return { kind: "error", message: `The ${part}${number} could not be built. ${rendering.message}` };
    }
    const { text } = rendering;
    if (typeof builds !== "string") content.headers = { ...content.headers, [builds.header]: text };
    else if (builds === "argument") content.args.push(text);
    else if (builds === "body") content.body = Buffer.from(text);
    else content[builds] = text;
  }
  return content;
}

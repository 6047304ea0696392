import { compileExpression } from "./compile.ts";
import { Evaluation, failureOf, type Program } from "./evaluation.ts";
import { type Encoder, faultInLiterals, maxRenderedBytes, type Place, scanners } from "./places.ts";
import type { Names, Subject } from "./subject.ts";
import { findClosingBrace, invalidExpression } from "./syntax.ts";
import { Failure } from "./values.ts";

export type { Place };

const maxTemplateLength = 65_536;
const tooLarge = "The result is larger than 4 MiB";

interface Placeholder {
  source: string;
  program: Program;
  encode: Encoder;
  /** The literal text up to the next placeholder. */
  after: string;
}

export interface Template {
  start: string;
  placeholders: Placeholder[];
  /** In a URL, the numbers of the path segments that hold a placeholder. */
  filledSegments: number[];
}

export type Rendering = { kind: "rendered"; text: string } | { kind: "error"; message: string };

export function placeOf(contentType: string): Place {
  const essence = contentType.replace(/;.*/s, "").trim().toLowerCase();
  if (/[/+](x-)?(nd)?json$/.test(essence)) return "json";
  if (/[/+](xml|html)$/.test(essence)) return "xml";
  return essence === "application/x-www-form-urlencoded" ? "form" : "text";
}

export function compileTemplate(source: string, place: Place, field: string): Template {
  const whole = { field, offset: 0 };
  if (source.length > maxTemplateLength) {
    throw invalidExpression(`A template can have at most ${maxTemplateLength} characters`, whole, maxTemplateLength);
  }
  const { literals, expressions } = split(source, field);
  const scan = scanners[place]();
  const placeholders = expressions.map(({ source, offset }, index): Placeholder => {
    const after = literals[index + 1] ?? "";
    const encode = scan(literals[index] ?? "", after);
    if (typeof encode === "string") throw invalidExpression(encode, { field, offset: offset - 2 });
    return { source, program: compileExpression(source, { field, offset }), encode, after };
  });
  const encoders = placeholders.map(({ encode }) => encode);
  const fault = faultInLiterals(place, literals, encoders);
  if (fault) throw invalidExpression(fault, whole);
  const segments = place === "url" ? pathSegments(literals.join("\0")) : [];
  const filledSegments = segments.flatMap((segment, index) => (segment.includes("\0") ? [index] : []));
  return { start: literals[0] ?? "", placeholders, filledSegments };
}

/** There is one more literal than there are expressions. */
function split(
  source: string,
  field: string,
): { literals: string[]; expressions: { source: string; offset: number }[] } {
  const literals: string[] = [];
  const expressions = [];
  const opening = /\$?\$\{/g;
  let literal = "";
  let from = 0;
  for (let found = opening.exec(source); found; found = opening.exec(source)) {
    literal += source.slice(from, found.index);
    from = opening.lastIndex;
    if (found[0] === "$${") {
      literal += "${";
      continue;
    }
    const length = findClosingBrace(source.slice(from));
    if (length < 0) {
      const message = "This placeholder has no closing }, or is too long. Write $${ for a literal ${";
      throw invalidExpression(message, { field, offset: found.index });
    }
    literals.push(literal);
    expressions.push({ source: source.slice(from, from + length), offset: from });
    literal = "";
    from += length + 1;
    opening.lastIndex = from;
  }
  literals.push(literal + source.slice(from));
  return { literals, expressions };
}

function pathSegments(url: string): string[] {
  return url.replace(/[?#].*/s, "").split(/[/\\]/);
}

/** Never throws. */
export function renderTemplate(template: Template, subject: Subject, names: Names): Rendering {
  const evaluation = new Evaluation(subject, names);
  let text = template.start;
  for (const placeholder of template.placeholders) {
    const filled = fill(placeholder, evaluation);
    if (filled instanceof Failure) {
      const cause = filled.kind === "absent" ? `the message has no ${filled.message}` : filled.message;
      return { kind: "error", message: `Cannot fill in \${${placeholder.source}}: ${cause}` };
    }
    text += filled + placeholder.after;
    if (text.length > maxRenderedBytes) return { kind: "error", message: tooLarge };
  }
  if (Buffer.byteLength(text) > maxRenderedBytes) return { kind: "error", message: tooLarge };
  // No encoding helps here: URL parsers read `%2e%2e` as `..` too.
  const segments = template.filledSegments.length > 0 ? pathSegments(text) : [];
  if (template.filledSegments.some((index) => /^(\.|%2e){0,2}$/i.test(segments[index] ?? ""))) {
    return { kind: "error", message: 'A value made a path segment empty, "." or "..", which would name another path' };
  }
  return { kind: "rendered", text };
}

function fill({ program, encode }: Placeholder, evaluation: Evaluation): string | Failure {
  try {
    const value = program(evaluation);
    return value instanceof Failure ? value : encode(value);
  } catch (error) {
    return failureOf(error);
  }
}

import { z } from "zod";
import { composed } from "../../expressions/accents.ts";
import { Budget } from "../../expressions/budget.ts";
import type { Subject } from "../../expressions/subject.ts";
import { decodeByContentType } from "../../platform/media-type.ts";

/** How many characters are shown before a match, and after it. */
const SHOWN = { before: 24, after: 80 };

export const TextMatch = z.object({
  in: z.enum(["label", "correlationId", "group", "header", "body", "idempotencyKey", "originId"]),
  header: z.string().optional().describe("The header's name."),
  before: z.string(),
  text: z.string().describe("What matched, with its escapes undone if it matched only so."),
  after: z.string(),
});
export type TextMatch = z.infer<typeof TextMatch>;

/** What is looked for: with composed accents, single spaces, and Turkish's two further forms of `i` as `i`. */
export function plainForm(text: string): string {
  return text.trim().normalize().replace(/\s+/g, " ").replace(/[İı]/g, "i");
}

export function matcherOf(text: string): RegExp {
  const parts = Array.from(plainForm(text), (character) => {
    if (character === " ") return "\\s+";
    return character === "i" || character === "I" ? "[iİı]" : RegExp.escape(character);
  });
  return new RegExp(parts.join(""), "iu");
}

const JSON_ESCAPE = /\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g;
const XML_ESCAPE = /&(?:#x([0-9a-f]{1,6})|#(\d{1,7})|(amp|lt|gt|quot|apos));/gi;
const XML_NAMES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
/** Bounded, since an unbounded run would exhaust the stack of the regular expression. */
const FORM_ESCAPES = /(?:%[0-9a-f]{2}){1,6000}/gi;

function xmlCharacter(whole: string, hex?: string, decimal?: string, name?: string): string {
  if (name) return XML_NAMES[name] ?? whole;
  const code = hex ? Number.parseInt(hex, 16) : Number(decimal);
  return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
}

/** From the outside in: a form may hold JSON, and JSON may hold XML. They work on any text, even a broken document. */
const UNESCAPES: ((text: string, contentType: string) => string)[] = [
  (text, contentType) =>
    text
      .replaceAll("+", " ")
      .replace(FORM_ESCAPES, (run) => decodeByContentType(Buffer.from(run.replaceAll("%", ""), "hex"), contentType)),
  (text) => text.replace(JSON_ESCAPE, (sequence) => JSON.parse(`"${sequence}"`)),
  (text) => text.replace(XML_ESCAPE, xmlCharacter),
];

/** The text as it is, then with each choice of escapes undone. Senders so often name the wrong type that all are tried. */
function* readingsOf(text: string, contentType: string, from = 0): Generator<string> {
  yield text;
  for (const [index, undo] of UNESCAPES.entries()) {
    const undone = index < from ? text : undo(text, contentType);
    if (undone !== text) yield* readingsOf(undone, contentType, index + 1);
  }
}

/** One line, with no half of a character at a cut. */
export function excerptOf(text: string): string {
  return text
    .replace(/^\p{Cs}|\p{Cs}$/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .toWellFormed();
}

export function findIn(
  matcher: RegExp,
  source: string | null | undefined,
  contentType = "",
): Omit<TextMatch, "in"> | undefined {
  for (const reading of source ? readingsOf(source, contentType) : []) {
    const text = composed(reading, new Budget(reading.length));
    const found = matcher.exec(text);
    if (!found) continue;
    const [start, end] = [found.index - SHOWN.before, found.index + found[0].length];
    return {
      before: (start > 0 ? "…" : "") + excerptOf(text.slice(Math.max(0, start), found.index)),
      text: excerptOf(found[0]),
      after: excerptOf(text.slice(end, end + SHOWN.after)) + (end + SHOWN.after < text.length ? "…" : ""),
    };
  }
}

/** The first place in which the message has the text. */
export function matchText(matcher: RegExp, subject: Subject, originId: string | undefined): TextMatch | undefined {
  const { label, correlationId, group, headers, contentType } = subject.facts;
  const inBody = findIn(matcher, subject.declaredText, contentType);
  if (inBody) return { in: "body", ...inBody };
  for (const [place, value] of Object.entries({ label, correlationId, group, originId })) {
    const found = findIn(matcher, value);
    if (found) return { in: place as TextMatch["in"], ...found };
  }
  for (const [header, value] of Object.entries(headers)) {
    const found = findIn(matcher, value);
    if (found) return { in: "header", header, ...found };
  }
}

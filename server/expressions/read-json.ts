import { closesCollection, endOfString, opensCollection, QUOTE } from "../platform/scan-json.ts";
import { Failure, failed, isJsonObject, type Result, type Value } from "./values.ts";

export const maxBodyNesting = 1000;
/** Every integer with fewer digits fits a double exactly. */
const longDigits = 16;
/** Reading a `bigint` takes more than linear time, so still longer numbers stay doubles. */
const maxExactDigits = 100;

export function readJson(text: string): Result {
  const longIntegers = mayNestTooDeep(text) || hasLongDigits(text) ? findLongIntegers(text) : [];
  if (longIntegers instanceof Failure) return longIntegers;
  try {
    const value: Value = JSON.parse(text);
    return longIntegers.length === 0 ? value : restoreIntegers(value, JSON.parse(quote(text, longIntegers)));
  } catch (error) {
    const cause = text.trim() === "" ? "it is empty" : causeOf(String(error));
    return new Failure("absent", `json (the body is not JSON${cause ? `: ${cause}` : ""})`);
  }
}

/** The usual reasons why text is almost JSON, by what V8 says when it gives no place. */
const nearMisses: [complaint: RegExp, cause: string][] = [
  [/^SyntaxError: Unexpected end/, "it is cut off"],
  [/^SyntaxError: Unexpected token '[NI]', .*(NaN|Infinity)/s, "it has NaN or Infinity, which JSON lacks"],
  [/^SyntaxError: Unexpected token '[/#]'/, "it has a comment"],
  [/^SyntaxError: Unexpected token '`'/, "it has backticks, as around code in Markdown"],
  [/^SyntaxError: Unexpected token '['‘“]'/, 'it has quotes other than "'],
  [/^SyntaxError: Unexpected token '[\],]'/, "it has a comma too many"],
];

/** V8's own message quotes the body, which must not outlive an erased message in its timeline. */
function causeOf(complaint: string): string | undefined {
  const place = /\((line \d+ column \d+)\)$/.exec(complaint)?.[1];
  return place ? `see ${place}` : nearMisses.find(([pattern]) => pattern.test(complaint))?.[1];
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** A long run of digits must cross one of every 16th character, so the rest need no look. */
function hasLongDigits(text: string): boolean {
  for (let at = longDigits - 1; at < text.length; at += longDigits) {
    if (!isDigit(text.charCodeAt(at))) continue;
    let start = at;
    while (start > 0 && isDigit(text.charCodeAt(start - 1))) start--;
    if (endOfDigits(text, at) - start >= longDigits) return true;
  }
  return false;
}

function endOfDigits(text: string, from: number): number {
  let end = from;
  while (end < text.length && isDigit(text.charCodeAt(end))) end++;
  return end;
}

function mayNestTooDeep(text: string): boolean {
  if (text.length <= 2 * maxBodyNesting) return false;
  let opened = 0;
  for (const bracket of "[{") {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) {
      if (++opened > maxBodyNesting) return /^\s*[[{]/.test(text);
    }
  }
  return false;
}

type Span = [start: number, end: number];

/** One pass outside the strings, which also enforces the nesting limit before anything is built. */
function findLongIntegers(text: string): Span[] | Failure {
  const spans: Span[] = [];
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      at = endOfString(text, at);
    } else if (opensCollection(code)) {
      if (++depth > maxBodyNesting) return failed(`The JSON body is nested more than ${maxBodyNesting} levels deep`);
    } else if (closesCollection(code)) {
      depth--;
    } else if (isDigit(code)) {
      const end = endOfDigits(text, at);
      if (end - at >= longDigits && end - at <= maxExactDigits) {
        const start = text[at - 1] === "-" ? at - 1 : at;
        if (!/[.eE+]/.test(text.charAt(start - 1) + text.charAt(end))) spans.push([start, end]);
      }
      at = end - 1;
    }
  }
  return spans;
}

function quote(text: string, spans: Span[]): string {
  const cuts = [0, ...spans.flat()];
  return cuts.map((cut, index) => text.slice(cut, cuts[index + 1])).join('"');
}

/** The two trees have one shape, and differ only where a long integer was quoted. */
function restoreIntegers(value: Value, quoted: Value): Value {
  if (typeof value === "number") {
    return typeof quoted === "string" && !Number.isSafeInteger(value) ? BigInt(quoted) : value;
  }
  if (Array.isArray(value) && Array.isArray(quoted)) {
    return value.map((item, index) => restoreIntegers(item, quoted[index] ?? null));
  }
  if (isJsonObject(value) && isJsonObject(quoted)) {
    for (const key of Object.keys(value)) value[key] = restoreIntegers(value[key] ?? null, quoted[key] ?? null);
  }
  return value;
}

import { Refusal } from "../../platform/errors.ts";
import { closesCollection, endOfString, opensCollection, QUOTE } from "../../platform/scan-json.ts";

const MAX_NESTING = 64;
/** The largest batch, with every property and header set, has about 80,000. */
const MAX_VALUES = 200_000;

const COMMA = 0x2c;

function tooDeep(): Refusal {
  return new Refusal("invalid_json", `The body is nested more than ${MAX_NESTING} deep.`);
}

/** Before parsing, since 32 MiB of `{},` would make 11 million objects. */
function checkShape(text: string): void {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const opens = opensCollection(code);
    if (code === QUOTE) at = endOfString(text, at);
    else if (closesCollection(code)) depth--;
    else if (opens && ++depth > MAX_NESTING) throw tooDeep();
    else if ((opens || code === COMMA) && ++values > MAX_VALUES)
      throw new Refusal("too_large", `The body has more than ${MAX_VALUES} JSON values. Split the request.`);
  }
}

/** Schemas ignore the key `__proto__`, so it is refused, or its value would be lost silently. */
export function reservedKey(): Refusal {
  return new Refusal("invalid_request", "__proto__ cannot be the name of a field, a parameter or a header.");
}

function checkParsed(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_NESTING) throw tooDeep();
  if (Object.hasOwn(value, "__proto__")) throw reservedKey();
  for (const inner of Object.values(value)) checkParsed(inner, depth + 1);
}

/** A request's JSON, within the limits. No text is an empty object. */
export function parseJson(text: string): unknown {
  // A shorter text cannot have too many values, and the scan costs more than parsing it.
  if (text.length > MAX_VALUES) checkShape(text);
  let value: unknown;
  try {
    value = /\S/.test(text) ? JSON.parse(text) : {};
  } catch (error) {
    throw new Refusal("invalid_json", `The body is not valid JSON: ${(error as SyntaxError).message}`);
  }
  checkParsed(value, 1);
  return value;
}

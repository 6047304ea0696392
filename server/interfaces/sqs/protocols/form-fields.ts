import { Refusal } from "../../../platform/errors.ts";
import { SqsError } from "../sqs-error.ts";

/** Ten messages with ten attributes each take about 400. */
const MAX_FIELDS = 2000;

export type Field = [name: string, value: string];

function decoded(text: string): string {
  try {
    return decodeURIComponent(text.replaceAll("+", " "));
  } catch {
    const message = "A parameter has a % that begins no valid UTF-8 escape. Write % itself as %25.";
    throw new SqsError("MalformedQueryString", message);
  }
}

/** Unlike URLSearchParams, it refuses bytes that are not UTF-8, which would be saved as other characters. */
export function formFields(text: string): Field[] {
  if (!text) return [];
  const pairs = text.split("&", MAX_FIELDS + 1);
  if (pairs.length > MAX_FIELDS) throw new Refusal("too_large", `A request can have at most ${MAX_FIELDS} parameters.`);
  return pairs.filter(Boolean).map((pair) => {
    const at = pair.indexOf("=");
    return at < 0 ? [decoded(pair), ""] : [decoded(pair.slice(0, at)), decoded(pair.slice(at + 1))];
  });
}

/** A request's path as it was sent, and the fields of its query. */
export function splitUrl(url: string): [path: string, query: Field[]] {
  const at = url.indexOf("?");
  return at < 0 ? [url, []] : [url.slice(0, at), formFields(url.slice(at + 1))];
}

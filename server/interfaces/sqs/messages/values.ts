import { invalidValue } from "../parameter-errors.ts";

export const MAX_VISIBILITY_SECONDS = 43_200;

/** What XML cannot hold, besides half of a surrogate pair. A pattern that knew of pairs would take twice as long. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;

export const FORBIDDEN_CHARACTERS =
  "Invalid characters found. Valid unicode characters are #x9 | #xA | #xD | #x20 to #xD7FF | #xE000 to #xFFFD | #x10000 to #x10FFFF";

export function isSqsText(text: string): boolean {
  return !FORBIDDEN.test(text) && text.isWellFormed();
}

export interface Encoded {
  body: Buffer;
  valid: boolean;
}

/** Most bodies are printable ASCII. One pass shows that such a text is valid, and that its UTF-8 is a plain copy. */
export function encoded(text: string): Encoded {
  if (/[^\t\n\r\x20-\x7f]/.test(text)) return { body: Buffer.from(text), valid: isSqsText(text) };
  return { body: Buffer.from(text, "latin1"), valid: true };
}

/** For a value that did not come through SQS, and may hold characters that SQS forbids. It is then percent-encoded. */
export function asSqsText(text: string): string {
  return isSqsText(text) ? text : encodeURIComponent(text.toWellFormed());
}

/** The rule for the ids of groups, of deduplication and of receive attempts. */
export function checkToken(parameter: string, value: string | undefined): void {
  if (value === undefined || /^[\x21-\x7e]{1,128}$/.test(value)) return;
  const reason = `${parameter} can only include alphanumeric and punctuation characters. 1 to 128 in length.`;
  throw invalidValue(parameter, value, reason);
}

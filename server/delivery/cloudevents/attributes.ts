import { unescape as percentDecoded } from "node:querystring";

export type Attributes = Record<string, unknown>;

export const ATTRIBUTE_PREFIX = "ce-";
export const STRUCTURED_TYPE = "application/cloudevents+json";

export function isStructured(contentType: string | undefined): boolean {
  return contentType !== undefined && /^application\/cloudevents\+json\s*(;|$)/i.test(contentType);
}

/**
 * Attributes as a message's headers, which conditions compare with plain text. Only percent signs and control
 * characters are percent-encoded, so that a value means the same as one that a sender has encoded in full.
 */
export function attributeHeaders(attributes: Attributes): Record<string, string> {
  return Object.fromEntries(
    Object.entries(attributes).map(([name, value]) => [
      ATTRIBUTE_PREFIX + name,
      `${value}`.toWellFormed().replace(/[%\p{Cc}]/gu, encodeURIComponent),
    ]),
  );
}

/** A message's `ce-` header as the HTTP binding sends it, with spaces, quotes and all but ASCII percent-encoded too. */
export function encodedForHttp(header: string): string {
  return header.replace(/[^\x21-\x7e]|"/gu, encodeURIComponent);
}

export function attributesOfHeaders(headers: Record<string, string>): Attributes {
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => name.startsWith(ATTRIBUTE_PREFIX))
      .map(([name, value]) => [name.slice(ATTRIBUTE_PREFIX.length), percentDecoded(value)]),
  );
}

/** Says why these are not the attributes of an event, if they are not. */
export function faultOfAttributes(attributes: Attributes): string | undefined {
  if (attributes.specversion !== "1.0") return 'its specversion must be "1.0"';
  const missing = ["id", "source", "type"].find((name) => typeof attributes[name] !== "string" || !attributes[name]);
  if (missing) return `it needs the attribute "${missing}", as text`;
  const [odd] =
    Object.entries(attributes).find(([name, value]) => !/^[a-z0-9]+$/.test(name) || typeof value === "object") ?? [];
  return odd === undefined
    ? undefined
    : `the attribute "${odd.slice(0, 64)}" needs a name of lower-case letters and digits, and a plain value`;
}

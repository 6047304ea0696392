import type { IncomingHttpHeaders } from "node:http";
import { headerText } from "../../platform/header-text.ts";
import { ATTRIBUTE_PREFIX, type Attributes, attributeHeaders, faultOfAttributes, isStructured } from "./attributes.ts";
import { readEnvelope } from "./read-envelope.ts";

/**
 * As the HTTP binding says: a quoted string is unquoted, and then percent-decoded once. It throws if that is not UTF-8.
 */
function attributeOf(header: string): string {
  const quoted = /^"((?:[^"\\]|\\.)*)"$/.exec(header)?.[1];
  // Some SDKs encode nothing, so a percent sign that begins no escape stands for itself.
  return (quoted?.replace(/\\(.)/g, "$1") ?? header).replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
}

function binaryAttributes(headers: IncomingHttpHeaders): Attributes | string {
  const attributes: [string, string][] = [];
  for (const [name, value = ""] of Object.entries(headers)) {
    if (!name.startsWith(ATTRIBUTE_PREFIX)) continue;
    try {
      attributes.push([name.slice(ATTRIBUTE_PREFIX.length), attributeOf(headerText(value))]);
    } catch {
      return `the header ${name.slice(0, 64)} is not percent-encoded UTF-8`;
    }
  }
  const read = Object.fromEntries(attributes);
  return faultOfAttributes(read) ?? read;
}

/**
 * A CloudEvent's attributes as message headers, the same for either mode, or why the event is not valid.
 * A request that is not an event gives nothing.
 */
export function eventHeaders(headers: IncomingHttpHeaders, body: Buffer): Record<string, string> | string | undefined {
  const contentType = headers["content-type"] ?? "";
  if (isStructured(contentType)) {
    const envelope = readEnvelope(body, contentType);
    return typeof envelope === "string" ? envelope : attributeHeaders(envelope.attributes);
  }
  if (headers["ce-specversion"] === undefined) return undefined;
  const attributes = binaryAttributes(headers);
  return typeof attributes === "string" ? attributes : attributeHeaders(attributes);
}

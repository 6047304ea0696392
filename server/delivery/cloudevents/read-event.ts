import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "../../platform/errors.ts";
import {
  ATTRIBUTE_PREFIX,
  attributeHeaders,
  attributesOfHeaders,
  faultOfAttributes,
  isStructured,
} from "./attributes.ts";
import { readEnvelope } from "./read-envelope.ts";

function invalidEvent(fault: string): Refusal {
  return new Refusal("invalid_request", `The request is not a valid CloudEvent: ${fault}.`);
}

/** A CloudEvent's attributes as message headers, the same for either mode. Any other request gives nothing. */
export function eventHeaders(headers: IncomingHttpHeaders, body: Buffer): Record<string, string> | undefined {
  if (isStructured(headers["content-type"])) {
    const envelope = readEnvelope(body);
    if (typeof envelope === "string") throw invalidEvent(envelope);
    return attributeHeaders(envelope.attributes);
  }
  if (headers["ce-specversion"] === undefined) return undefined;
  const own = Object.entries(headers).filter(([name]) => name.startsWith(ATTRIBUTE_PREFIX));
  const kept = Object.fromEntries(own.map(([name, value]) => [name, `${value}`]));
  const fault = faultOfAttributes(attributesOfHeaders(kept));
  if (fault) throw invalidEvent(fault);
  return kept;
}

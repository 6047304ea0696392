import { isUtf8 } from "node:buffer";
import { HeaderName, Label } from "../../../catalog/names.ts";
import { MAX_HEADER_CHARACTERS } from "../../../catalog/settings/message-options.ts";
import type { Attribute, Message } from "../../../engine/messages/message.ts";
import { isSqsText } from "./values.ts";

/** How a message that was sent through SQS looks to the rest of Signalbox, and any other to SQS's clients. */

const LABEL = "signalbox.label";

/** Tells a reader that the body is not as it was put. */
export const BASE64_BODY: Attribute = ["signalbox.body-encoding", "String", "base64"];

/**
 * The attributes as headers, as far as they fit a put's limits. Of two names that differ only in case, the first is
 * kept.
 */
export function headersOf(attributes: Attribute[]): Record<string, string> | undefined {
  const headers = new Map<string, string>();
  let room = MAX_HEADER_CHARACTERS;
  for (const [given, , value] of attributes) {
    const name = given.toLowerCase();
    if (name.length + value.length > room || headers.has(name) || !HeaderName.safeParse(given).success) continue;
    headers.set(name, value);
    room -= name.length + value.length;
  }
  return headers.size > 0 ? Object.fromEntries(headers) : undefined;
}

/** A topic's subscriptions choose by the label. */
export function labelOf(attributes: Attribute[]): string | undefined {
  const given = attributes.find(([name]) => name === LABEL);
  return given && Label.safeParse(given[2]).data;
}

/** A longer body is judged by its ends, since parsing it would cost more than all the rest of its send. */
const LONGEST_PARSED = 16 * 1024;

function isJson(body: string): boolean {
  if (!/^\s*[[{]/.test(body)) return false;
  if (body.length > LONGEST_PARSED) {
    // With a value on each line it is not one document.
    const ends = /^\s*(\{\s*"|\[\s*[[{"\d-])/.test(body) && /[\]}]/.test(body.trimEnd().slice(-1));
    return ends && !body.includes("}\n{") && !body.includes("}\r\n{");
  }
  try {
    return Boolean(JSON.parse(body));
  } catch {
    return false;
  }
}

/** SQS has no content type, and a webhook needs one. */
export function contentTypeOf(body: string): string {
  return isJson(body) ? "application/json" : "text/plain; charset=utf-8";
}

function asAttribute([name, value]: [string, string]): Attribute {
  return isSqsText(value) ? [name, "String", value] : [name, "Binary", Buffer.from(value).toString("base64")];
}

/** A message's SQS attributes: its own, then the headers not made from those, then the properties that SQS lacks. */
export function attributesOf({ label, correlationId, properties }: Message): Attribute[] {
  const { sqs, headers = {}, replyTo } = properties;
  const own = sqs?.attributes ?? [];
  const others = Object.entries(headers).filter(([header]) => !own.some(([name]) => name.toLowerCase() === header));
  if (label && label !== labelOf(own)) others.push([LABEL, label]);
  if (correlationId) others.push(["signalbox.correlation-id", correlationId]);
  if (replyTo) others.push(["signalbox.reply-to", replyTo]);
  return [...own, ...others.map(asAttribute)];
}

/** The body as text, or undefined if SQS cannot carry it as it is. */
export function textOf(body: Buffer): string | undefined {
  const text = isUtf8(body) ? body.toString() : undefined;
  return text !== undefined && isSqsText(text) ? text : undefined;
}

/** Twenty digits, as in SQS, so that they sort as text too. */
export function sequenceNumberOf(seq: number): string {
  return `1${`${seq}`.padStart(19, "0")}`;
}

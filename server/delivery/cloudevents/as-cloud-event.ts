import { readJson } from "../../expressions/read-json.ts";
import type { MessageFacts } from "../../expressions/subject.ts";
import { Failure } from "../../expressions/values.ts";
import { isoTime } from "../../platform/clock.ts";
import { isJsonType, textOf } from "../../platform/media-type.ts";
import {
  ATTRIBUTE_PREFIX,
  type Attributes,
  attributeHeaders,
  attributesOfHeaders,
  encodedForHttp,
  faultOfAttributes,
  isStructured,
  STRUCTURED_TYPE,
} from "./attributes.ts";
import { type Envelope, readEnvelope } from "./read-envelope.ts";

interface Request {
  headers: Record<string, string>;
  body: Buffer;
}

function exactJson(value: unknown): string {
  const raw = (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON;
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === "bigint" ? raw(`${item}`) : item));
}

function unwrapped({ data, dataBase64, dataType = "application/json" }: Envelope): [type: string, bytes: Buffer] {
  if (typeof dataBase64 === "string") return [dataType, Buffer.from(dataBase64, "base64")];
  if (data === undefined) return [dataType, Buffer.alloc(0)];
  return [dataType, Buffer.from(typeof data === "string" && !isJsonType(dataType) ? data : exactJson(data))];
}

/** JSON is spliced in as it is, so that its numbers and its order are untouched. */
function dataMember(contentType: string, body: Buffer): string {
  const text = textOf(body, contentType);
  if (text !== undefined && isJsonType(contentType)) {
    if (!(readJson(text) instanceof Failure)) return `"data":${text}`;
  } else if (text !== undefined && /^text\/|[/+]xml\b/i.test(contentType)) return `"data":${JSON.stringify(text)}`;
  return `"data_base64":"${body.toString("base64")}"`;
}

function ownAttributes({ id, manager, queue, label, sentAt }: MessageFacts): Attributes {
  const source = `/managers/${encodeURIComponent(manager)}/queues/${encodeURIComponent(queue)}`;
  return { specversion: "1.0", id, source, type: label || "signalbox.message", time: isoTime(sentAt) };
}

/** A webhook's headers and body as a CloudEvent. A message that came as an event keeps its attributes. */
export function asCloudEvent(mode: "binary" | "structured", facts: MessageFacts, { headers, body }: Request): Request {
  const contentType = headers["content-type"] ?? facts.contentType;
  const read = isStructured(contentType) ? readEnvelope(body, contentType) : undefined;
  const envelope = typeof read === "object" ? read : undefined;
  const others = Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith(ATTRIBUTE_PREFIX)));
  if (envelope && mode === "structured") return { headers: others, body };

  const given = { ...envelope?.attributes, ...attributesOfHeaders(headers) };
  const attributes = faultOfAttributes(given) ? { ...ownAttributes(facts), ...given } : given;
  if (mode === "binary") {
    // A body that only claims to be an envelope must not be taken for one.
    const [type, data] = envelope ? unwrapped(envelope) : [read ? "application/octet-stream" : contentType, body];
    const own = Object.entries(attributeHeaders(attributes)).map(([name, value]) => [name, encodedForHttp(value)]);
    return { headers: { ...others, ...Object.fromEntries(own), "content-type": type }, body: data };
  }
  const head = JSON.stringify({ ...attributes, datacontenttype: contentType }).slice(0, -1);
  return {
    headers: { ...others, "content-type": `${STRUCTURED_TYPE}; charset=utf-8` },
    body: Buffer.from(body.length > 0 ? `${head},${dataMember(contentType, body)}}` : `${head}}`),
  };
}

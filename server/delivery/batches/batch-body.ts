import { MAIN_MANAGER } from "../../catalog/names.ts";
import { isJson } from "../../expressions/places.ts";
import type { MessageFacts } from "../../expressions/subject.ts";
import { decodeByContentType, isJsonType, textOf } from "../../platform/media-type.ts";
import { sentAtText } from "../triggers/property-headers.ts";

/** How items are joined into the body of one call. */
export interface BatchFormat {
  contentType: string;
  opening: string;
  closing: string;
}

export const PLAIN_BATCH: BatchFormat = { contentType: "application/json", opening: '{"data":[', closing: "]}" };
export const CLOUD_EVENT_BATCH: BatchFormat = {
  contentType: "application/cloudevents-batch+json; charset=utf-8",
  opening: "[",
  closing: "]",
};

/** The `webhook-id` of every batch begins with this. */
export const BATCH_PREFIX = "batch";
/** The extension attribute for an item's id. A CloudEvent's own `id` comes from its sender, and may not be unique. */
const ITEM_ID_ATTRIBUTE = "signalboxitemid";

/** An item's JSON, in pieces, so that a message's body is copied only once, into the call. */
export interface EncodedItem {
  pieces: (string | Buffer)[];
  /** The item's size, counting the comma that follows it. */
  bytes: number;
}

function encoded(...pieces: (string | Buffer)[]): EncodedItem {
  return { pieces, bytes: pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 1) };
}

/** The properties that a single webhook has in its headers. A customer is not told the tenant's internal names. */
export function itemProperties(facts: MessageFacts, toCustomer: boolean): object {
  const properties = {
    messageId: facts.id,
    label: facts.label || null,
    sentAt: sentAtText(facts.sentAt),
    group: facts.group ?? undefined,
    correlationId: facts.correlationId ?? undefined,
    class: facts.class === "normal" ? undefined : facts.class,
    appSpecific: facts.appSpecific || undefined,
    headers: facts.headers,
  };
  if (toCustomer) return properties;
  return Object.assign(properties, {
    queue: facts.queue,
    priority: facts.priority,
    manager: facts.manager === MAIN_MANAGER ? undefined : facts.manager,
    source: facts.source === facts.manager ? undefined : facts.source,
    customer: facts.customer,
    replyTo: facts.replyTo ?? undefined,
    backoutCount: facts.backoutCount || undefined,
    hops: facts.hops || undefined,
    deadLetterReason: facts.deadLetter?.reason,
  });
}

/**
 * A JSON body is inserted as it is, so that its numbers are untouched. Unless it has been `checked` already, it is
 * first tested to be valid JSON, or it could close its own item and forge others.
 */
export function plainItem(
  id: string,
  properties: object,
  contentType: string,
  body: Buffer,
  checked = false,
): EncodedItem {
  const head = `{"id":"${id}",${JSON.stringify(properties).slice(1, -1)},"contentType":${JSON.stringify(contentType)}`;
  if (checked && isJsonType(contentType)) return encoded(`${head},"body":`, body, "}");
  const text = textOf(body, contentType);
  if (text !== undefined && !isJsonType(contentType)) return encoded(`${head},"body":${JSON.stringify(text)}}`);
  if (text !== undefined && isJson(text)) return encoded(`${head},"body":`, body, "}");
  return encoded(`${head},"bodyBase64":"${body.toString("base64")}"}`);
}

/**
 * `event` is in the structured mode. The id comes first, so that the start of a batch names the messages that it
 * quotes.
 */
export function cloudEventItem(id: string, contentType: string, event: Buffer): EncodedItem {
  const attribute = `"${ITEM_ID_ATTRIBUTE}":"${id}"`;
  const members = decodeByContentType(event, contentType).trim().slice(1, -1);
  // An event from an earlier batch has the attribute already. Ours is repeated at the end, since parsers keep the last.
  return encoded(`{${attribute},${members}${members.includes(`"${ITEM_ID_ATTRIBUTE}"`) ? `,${attribute}` : ""}}`);
}

/** The bytes of a batch's body besides its items. One is taken off, since the last item has no comma. */
export function frameBytes({ opening, closing }: BatchFormat): number {
  return opening.length + closing.length - 1;
}

export function batchBody(format: BatchFormat, items: EncodedItem[]): Buffer {
  const body = Buffer.allocUnsafe(items.reduce((sum, { bytes }) => sum + bytes, frameBytes(format)));
  let at = body.write(format.opening);
  for (const { pieces } of items) {
    for (const piece of pieces) at += typeof piece === "string" ? body.write(piece, at) : piece.copy(body, at);
    at += body.write(",", at);
  }
  body.write(format.closing, at - 1);
  return body;
}

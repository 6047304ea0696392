import { MAIN_MANAGER } from "../../catalog/names.ts";
import type { MessageFacts } from "../../expressions/subject.ts";
import { isoTime } from "../../platform/clock.ts";
import { ATTRIBUTE_PREFIX, encodedForHttp } from "../cloudevents/attributes.ts";

/** These headers are sent with no prefix, since receivers know them only by their own names, as with CloudEvents. */
const TRACE_CONTEXT = /^(traceparent|tracestate)$/;

/** Percent-encodes, as UTF-8, what a header cannot hold. `decodeURIComponent` gives the text back. */
export function encoded(value: string): string {
  return value.replace(/[^\x20-\x7e]|%|^ | $/gu, encodeURIComponent);
}

let formattedAt = 0;
let formatted = "";

/** Remembers the last result: many messages in a row share a millisecond, and formatting a date costs a microsecond. */
export function sentAtText(sentAt: number): string {
  if (sentAt !== formattedAt) [formattedAt, formatted] = [sentAt, isoTime(sentAt)];
  return formatted;
}

/** Adds the headers that hold the tenant's internal names, and say where the message has been. */
function addRoute(headers: Record<string, string>, facts: MessageFacts): void {
  headers["signalbox-queue"] = facts.queue;
  headers["signalbox-priority"] = `${facts.priority}`;
  if (facts.manager !== MAIN_MANAGER) headers["signalbox-manager"] = facts.manager;
  if (facts.source !== facts.manager) headers["signalbox-source"] = facts.source;
  if (facts.customer) headers["signalbox-customer"] = facts.customer;
  if (facts.replyTo) headers["signalbox-reply-to"] = facts.replyTo;
  if (facts.backoutCount) headers["signalbox-backout-count"] = `${facts.backoutCount}`;
  if (facts.hops) headers["signalbox-hops"] = `${facts.hops}`;
  if (facts.deadLetter) headers["signalbox-dead-letter-reason"] = facts.deadLetter.reason;
}

/**
 * A message's properties as webhook headers. Properties that have their default value are left out, and a customer is
 * not told the tenant's internal names.
 */
export function propertyHeaders(facts: MessageFacts, attempt: number, toCustomer = false): Record<string, string> {
  const headers: Record<string, string> = {
    "content-type": facts.contentType,
    "signalbox-message-id": facts.id,
    "signalbox-sent-at": sentAtText(facts.sentAt),
    "signalbox-attempt": `${attempt}`,
  };
  if (!toCustomer) addRoute(headers, facts);
  if (facts.class !== "normal") headers["signalbox-class"] = facts.class;
  if (facts.label) headers["signalbox-label"] = encoded(facts.label);
  if (facts.group) headers["signalbox-group"] = encoded(facts.group);
  if (facts.correlationId) headers["signalbox-correlation-id"] = encoded(facts.correlationId);
  if (facts.appSpecific) headers["signalbox-app-specific"] = `${facts.appSpecific}`;
  for (const name in facts.headers) {
    const value = facts.headers[name] as string;
    if (name.startsWith(ATTRIBUTE_PREFIX)) headers[name] = encodedForHttp(value);
    else if (TRACE_CONTEXT.test(name)) headers[name] = value.replace(/[^\x20-\x7e]/gu, encodeURIComponent);
    else headers[`signalbox-header-${name}`] = encoded(value);
  }
  return headers;
}

import type { Catalog } from "../../catalog/catalog.ts";
import { createSubject, type Subject } from "../../expressions/subject.ts";
import type { Delivery } from "./delivery.ts";
import { type Message, publicId } from "./message.ts";

const NO_HEADERS = {};

export function customerNameOf(catalog: Catalog, { customer }: Message["properties"]): string | undefined {
  return typeof customer === "number" ? catalog.byId("customer", customer)?.name : customer;
}

/** A message as rules see it in one queue. */
export function subjectOf(
  catalog: Catalog,
  message: Message,
  delivery: Pick<Delivery, "queueId" | "arrivedAt" | "data">,
): Subject {
  const { properties } = message;
  const { backoutCount = 0, hops = 0, deadLetter } = delivery.data;
  const queue = catalog.byId("queue", delivery.queueId);
  return createSubject({
    id: publicId(message.id),
    label: message.label ?? "",
    priority: properties.priority,
    group: message.group,
    correlationId: message.correlationId,
    customer: customerNameOf(catalog, properties),
    appSpecific: properties.appSpecific ?? 0,
    replyTo: properties.replyTo ?? null,
    headers: properties.headers ?? NO_HEADERS,
    class: properties.class ?? "normal",
    source: properties.source,
    sentAt: properties.sentAt,
    arrivedAt: delivery.arrivedAt,
    backoutCount,
    hops,
    contentType: properties.contentType,
    body: message.body,
    queue: queue?.name ?? "",
    manager: queue?.manager ?? "",
    deadLetter: deadLetter
      ? {
          reason: deadLetter.reason,
          detail: deadLetter.detail,
          queue: catalog.byId("queue", deadLetter.queueId)?.name ?? "",
        }
      : null,
  });
}

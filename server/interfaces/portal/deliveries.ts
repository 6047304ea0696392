import { z } from "zod";
import { Label } from "../../catalog/names.ts";
import { TestResult } from "../../delivery/endpoints/send-test.ts";
import { DeliverySummary } from "../../history/subscriptions/delivery-view.ts";
import { DeliveriesInput } from "../../history/subscriptions/list-deliveries.ts";
import { DeliveryDetail } from "../../history/subscriptions/show-delivery.ts";
import { Time } from "../../platform/clock.ts";
import { EndpointId } from "./endpoints.ts";

/** Each field is named here, so that one which is added for the tenant does not reach its customers unseen. */

export const DeliveriesFilter = DeliveriesInput.omit({ label: true }).extend({
  endpointId: EndpointId,
  eventType: Label.optional(),
});

export const Delivery = z.object({
  eventType: z.string().nullable(),
  createdAt: Time,
  ...DeliverySummary.pick({
    ...{ id: true, status: true, attempts: true, lastAttemptAt: true, lastStatus: true, lastCause: true },
    ...{ nextTryAt: true, waitsFor: true, reason: true, erased: true },
  } as const).shape,
});

export const Attempt = TestResult.pick({
  ...{ delivered: true, at: true, ms: true, url: true, status: true, cause: true, detail: true },
  ...{ method: true, response: true, responseHeaders: true },
} as const);

export const DeliveryWithAttempts = Delivery.extend({
  ...DeliveryDetail.pick({ webhookId: true, contentType: true, size: true, body: true, bodyBase64: true }).shape,
  attemptLog: z.array(Attempt.extend({ number: z.int() })).describe("The latest 100, the newest first."),
});

export function inCustomersWords<Summary extends DeliverySummary>(
  summary: Summary,
): Summary & Pick<z.infer<typeof Delivery>, "eventType" | "createdAt"> {
  return { ...summary, eventType: summary.label || null, createdAt: summary.publishedAt };
}

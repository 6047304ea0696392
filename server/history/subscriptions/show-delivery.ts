import { z } from "zod";
import { TestResult } from "../../delivery/endpoints/send-test.ts";
import type { Caller } from "../../engine/caller.ts";
import { loadMessages } from "../../engine/messages/load-messages.ts";
import { MessageView, messageView } from "../../engine/messages/message-view.ts";
import type { AttemptStep } from "../../engine/messages/steps.ts";
import { isoTime } from "../../platform/clock.ts";
import { readByIndex } from "../search/read-by-index.ts";
import {
  hasHadCopy,
  noSuchDelivery,
  readCopyRecords,
  type Subscription,
  topicOf,
  withCopyUnderWay,
} from "./copy-records.ts";
import { DeliverySummary, holdOn, summaryOf } from "./delivery-view.ts";

const MOST_ATTEMPTS = 100;

const NumberedAttempt = TestResult.omit({ webhookId: true }).extend({ number: z.int() });

export const DeliveryDetail = DeliverySummary.extend({
  ...MessageView.pick({ contentType: true, size: true, body: true, bodyBase64: true }).shape,
  webhookId: z.string().describe("The webhook-id header of each attempt."),
  attemptLog: z.array(NumberedAttempt).describe(`The latest ${MOST_ATTEMPTS}, the newest first.`),
});

/** On the topic $4, and up to the event $3, so that they agree with the count that was read before. */
const ATTEMPTS = `
  select step from event e, json_array_elements(e.data) with ordinality s(step, n)
  where e.recipient_id = $1 and e.message_id = $2 and e.id + 0 <= $3 and e.queue_id + 0 = $4
    and step->>'type' = 'attempt'
  order by e.id + 0 desc, n desc limit ${MOST_ATTEMPTS}`;

export async function showDelivery(
  caller: Caller,
  subscription: Subscription,
  id: string,
): Promise<z.infer<typeof DeliveryDetail>> {
  const { services, catalog, roomForAnswer } = caller;
  const [record] = await readCopyRecords(caller, subscription, [id]);
  if (!record || !(hasHadCopy(record) || (await withCopyUnderWay(caller, subscription, [id])).has(id)))
    throw noSuchDelivery(id);
  await roomForAnswer?.(record.size);
  const [message] = await loadMessages(services.enginePool, [{ tenantId: subscription.tenantId, messageId: id }]);
  if (!message) throw noSuchDelivery(id);
  const steps = await readByIndex<{ step: AttemptStep }>(services.pool, ATTEMPTS, [
    subscription.id,
    id,
    record.lastEvent,
    topicOf(catalog, subscription).id,
  ]);
  const { contentType, size, body, bodyBase64 } = messageView(catalog, message);
  const summary = summaryOf(record, await holdOn(caller, subscription));
  // Numbered afresh, since each copy counts its own attempts from 1.
  const attemptLog = steps.map(({ step }, index) =>
    NumberedAttempt.parse({ ...step, number: record.attempts - index, at: isoTime(step.at) }),
  );
  return { ...summary, webhookId: `${summary.id}_${subscription.id}`, contentType, size, body, bodyBase64, attemptLog };
}

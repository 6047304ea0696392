import { wantsLabel } from "../../delivery/topics/label-pattern.ts";
import { isForSubscription } from "../../delivery/topics/subscribers.ts";
import { testSubscription } from "../../delivery/topics/test-conditions.ts";
import type { Caller } from "../../engine/caller.ts";
import { loadMessages } from "../../engine/messages/load-messages.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import type { Subject } from "../../expressions/subject.ts";
import { evaluateEach, type Question } from "../search/evaluate-each.ts";
import { type CopyRecord, type Subscription, topicOf } from "./copy-records.ts";

/** Whether the subscription may have the message and wants its label. That takes no body. */
export function mayWant({ catalog }: Caller, subscription: Subscription, record: CopyRecord): boolean {
  return (
    record.properties.erasedAt === undefined &&
    isForSubscription(catalog, subscription, record) &&
    wantsLabel(subscription.settings.labels, record.label ?? "")
  );
}

/** May run in a worker thread. */
export function conditionsHold(question: Question & { name: string; conditions: string[] }, subject: Subject): boolean {
  return testSubscription(question, subject).kind === "match";
}

/** Those for which the subscription's conditions hold as they now are. It loads all their bodies at once. */
export async function meetingConditions(
  { services, catalog }: Caller,
  subscription: Subscription,
  records: CopyRecord[],
): Promise<CopyRecord[]> {
  const { tenantId, name, settings } = subscription;
  const { conditions } = settings;
  if (conditions.length === 0) return records;
  const keys = records.map(({ id }) => ({ tenantId, messageId: id }));
  const messages = (await loadMessages(services.enginePool, keys)).filter((message) => message !== undefined);
  const queueId = topicOf(catalog, subscription).id;
  const questions = messages.map((message) => {
    const { facts } = subjectOf(catalog, message, { queueId, arrivedAt: message.properties.sentAt, data: {} });
    return { facts, name, conditions };
  });
  const evaluator = { moduleUrl: import.meta.url, answer: conditionsHold };
  const verdicts = await Array.fromAsync(evaluateEach(services.threads, tenantId, evaluator, questions));
  const met = new Set(messages.filter((_, index) => verdicts[index]).map(({ id }) => id));
  return records.filter(({ id }) => met.has(id));
}

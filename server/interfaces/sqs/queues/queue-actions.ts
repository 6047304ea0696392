import { z } from "zod";
import { changeSettings } from "../../../catalog/change-settings.ts";
import { defineQueue, QueueInput } from "../../../engine/queues/define-queue.ts";
import { queueView } from "../../../engine/queues/queue-view.ts";
import { type Action, action } from "../action.ts";
import { queueArn, queueOfUrl, queueUrl } from "../queue-address.ts";
import { queueDoesNotExist } from "../sqs-error.ts";

export const queueActions: Record<string, Action> = {
  CreateQueue: action(
    z.object({ QueueName: z.string(), Attributes: z.record(z.string(), z.string()).optional() }),
    async (call, { QueueName: name, Attributes: given = {} }) => {
      const number = (key: string): number | undefined => (given[key] ? Number(given[key]) : undefined);
      const policy = JSON.parse(given.RedrivePolicy ?? "{}");
      const input = QueueInput.parse({
        name,
        backoutThreshold: Number(policy.maxReceiveCount ?? 0),
        backoutQueue: policy.deadLetterTargetArn?.split(":").at(-1),
        sqs: {
          visibilityTimeoutSeconds: number("VisibilityTimeout"),
          delaySeconds: number("DelaySeconds"),
          receiveWaitSeconds: number("ReceiveMessageWaitTimeSeconds"),
          maxMessageBytes: number("MaximumMessageSize"),
          messageRetentionSeconds: number("MessageRetentionPeriod") ?? 345_600,
          contentBasedDeduplication: given.ContentBasedDeduplication === "true",
          deduplicationScope: given.DeduplicationScope,
        },
      });
      await changeSettings(call.services, call.scope, (draft) => {
        if (!draft.find("queue", name, input.manager)) defineQueue(draft, input);
      });
      return { QueueUrl: queueUrl(call, name) };
    },
  ),

  GetQueueUrl: action(z.object({ QueueName: z.string() }), async (call, { QueueName: name }) => {
    const catalog = await call.services.catalogs.fresh(call.scope.tenantId);
    if (!catalog.find("queue", name, "main")) throw queueDoesNotExist();
    return { QueueUrl: queueUrl(call, name) };
  }),

  GetQueueAttributes: action(
    z.object({ QueueUrl: z.string(), AttributeNames: z.array(z.string()).optional() }),
    async (call, { QueueUrl }) => {
      const catalog = await call.services.catalogs.fresh(call.scope.tenantId);
      const queue = catalog.get("queue", queueOfUrl(call, QueueUrl));
      const { depth, leased, scheduled } = await queueView({ ...call, catalog }, queue);
      return {
        Attributes: {
          QueueArn: queueArn(call, queue.name),
          ApproximateNumberOfMessages: `${depth - leased - scheduled}`,
          ApproximateNumberOfMessagesNotVisible: `${leased}`,
          ApproximateNumberOfMessagesDelayed: `${scheduled}`,
        },
      };
    },
  ),
};

import { z } from "zod";
import { MAIN_MANAGER } from "../../../catalog/names.ts";
import { accountOf } from "../../../catalog/sqs-url.ts";
import { type Action, action } from "../action.ts";
import { queueOfUrl, queueUrl } from "../queue-address.ts";
import { queueDoesNotExist } from "../sqs-error.ts";
import { sqsOf, withAttributes } from "./attributes.ts";
import { createQueue } from "./create-queue.ts";
import { deleteQueue } from "./delete-queue.ts";
import { changeQueue, findQueue, namedQueue, type QueueCall } from "./find-queue.ts";
import { getQueueAttributes } from "./get-attributes.ts";
import { listQueues } from "./list-queues.ts";
import { cancelMoveTask, listMoveTasks, startMoveTask } from "./move-tasks.ts";
import { purgeQueue } from "./purge-queue.ts";
import { backsOutTo } from "./redrive-policies.ts";
import { missingParameter, noPolicies } from "./refusals.ts";
import { withoutTags, withTags } from "./tags.ts";

const Texts = z.array(z.string());
const TextMap = z.record(z.string(), z.string());
const OfQueue = z.object({ QueueUrl: z.string() });
const Paged = z.object({ MaxResults: z.number().optional(), NextToken: z.string().optional() });

/** These read the latest settings first, so they see every queue whose creation was answered, by any process. */
function queueAction<Input>(
  input: z.ZodType<Input>,
  run: (call: QueueCall, input: Input) => object | undefined | Promise<object | undefined>,
): Action<Input> {
  return action(input, async (call, given) => {
    const catalog = await call.services.catalogs.fresh(call.scope.tenantId);
    catalog.admit(call.scope);
    return run({ ...call, catalog }, given);
  });
}

const refusePermission = queueAction(OfQueue, (call, { QueueUrl }) => {
  namedQueue(call, queueOfUrl(call, QueueUrl));
  throw noPolicies();
});

export const queueActions: Record<string, Action> = {
  CreateQueue: queueAction(
    z.object({ QueueName: z.string(), Attributes: TextMap.optional(), tags: TextMap.optional() }),
    async (call, { QueueName: name, Attributes: attributes = {}, tags = {} }) => {
      await createQueue(call, { name, attributes, tags });
      return { QueueUrl: queueUrl(call, name) };
    },
  ),

  DeleteQueue: queueAction(OfQueue, (call, { QueueUrl }) => deleteQueue(call, queueOfUrl(call, QueueUrl))),

  PurgeQueue: queueAction(OfQueue, (call, { QueueUrl }) => purgeQueue(call, queueOfUrl(call, QueueUrl))),

  GetQueueUrl: queueAction(
    z.object({ QueueName: z.string(), QueueOwnerAWSAccountId: z.string().optional() }),
    (call, { QueueName: name, QueueOwnerAWSAccountId: owner }) => {
      if (owner && owner !== accountOf(call.scope.tenantId)) throw queueDoesNotExist();
      return { QueueUrl: queueUrl(call, namedQueue(call, { name, manager: MAIN_MANAGER }).name) };
    },
  ),

  ListQueues: queueAction(Paged.extend({ QueueNamePrefix: z.string().optional() }), (call, input) => {
    const { urls, NextToken } = listQueues(call, input, ({ name }) => name.startsWith(input.QueueNamePrefix ?? ""));
    return { QueueUrls: urls.length > 0 ? urls : undefined, NextToken };
  }),

  ListDeadLetterSourceQueues: queueAction(Paged.extend(OfQueue.shape), (call, input) => {
    const target = findQueue(call, queueOfUrl(call, input.QueueUrl));
    const { urls, NextToken } = listQueues(call, input, (queue) => backsOutTo(call.catalog, queue, target));
    return { queueUrls: urls, NextToken };
  }),

  GetQueueAttributes: queueAction(OfQueue.extend({ AttributeNames: Texts.optional() }), (call, input) =>
    getQueueAttributes(call, input.QueueUrl, input.AttributeNames ?? []),
  ),

  SetQueueAttributes: queueAction(OfQueue.extend({ Attributes: TextMap }), (call, { QueueUrl, Attributes }) =>
    changeQueue(call, queueOfUrl(call, QueueUrl), (queue) => {
      if (Object.keys(Attributes).length === 0) throw missingParameter("Attribute.Name");
      return withAttributes(call, queue, Attributes);
    }),
  ),

  TagQueue: queueAction(OfQueue.extend({ Tags: TextMap }), (call, { QueueUrl, Tags }) =>
    changeQueue(call, queueOfUrl(call, QueueUrl), ({ name, settings }) => {
      if (Object.keys(Tags).length === 0) throw missingParameter("Tags");
      return withTags(name, settings, Tags);
    }),
  ),

  UntagQueue: queueAction(OfQueue.extend({ TagKeys: Texts }), (call, { QueueUrl, TagKeys }) =>
    changeQueue(call, queueOfUrl(call, QueueUrl), ({ settings }) => {
      if (TagKeys.length === 0) throw missingParameter("TagKeys");
      return withoutTags(settings, TagKeys);
    }),
  ),

  ListQueueTags: queueAction(OfQueue, (call, { QueueUrl }) => {
    const { tags } = sqsOf(findQueue(call, queueOfUrl(call, QueueUrl)).settings);
    return Object.keys(tags).length > 0 ? { Tags: tags } : {};
  }),

  AddPermission: refusePermission,

  RemovePermission: refusePermission,

  StartMessageMoveTask: queueAction(
    z.object({
      SourceArn: z.string(),
      DestinationArn: z.string().optional(),
      MaxNumberOfMessagesPerSecond: z.number().optional(),
    }),
    startMoveTask,
  ),

  ListMessageMoveTasks: queueAction(
    z.object({ SourceArn: z.string(), MaxResults: z.number().optional() }),
    (call, { SourceArn, MaxResults }) => listMoveTasks(call, SourceArn, MaxResults),
  ),

  CancelMessageMoveTask: queueAction(z.object({ TaskHandle: z.string() }), (call, { TaskHandle }) =>
    cancelMoveTask(call, TaskHandle),
  ),
};

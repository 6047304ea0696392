import { expect } from "vitest";
import { actions } from "../server/interfaces/sqs/actions.ts";
import { MAP_KEYS } from "../server/interfaces/sqs/protocols/query-names.ts";
import type { Input } from "./route-walker.ts";
import { type Signing, type SqsAnswer, type SqsUser, sendRequest } from "./sqs.ts";

export interface SqsObjects {
  QueueUrl: string;
  ReceiptHandle?: string;
  TaskHandle?: string;
}

/** For each action, an input with every member that the queue takes. Those that destroy come last. */
export function sqsInputs({ QueueUrl, ReceiptHandle = "none", TaskHandle = "none" }: SqsObjects): [string, Input][] {
  const [QueueName = "", account] = QueueUrl.split("/").reverse();
  const SourceArn = `arn:aws:sqs:us-east-1:${account}:${QueueName}`;
  const fifo = QueueName.endsWith(".fifo");
  const message = {
    MessageBody: "body",
    MessageGroupId: "group",
    ...(fifo ? { MessageDeduplicationId: "once" } : { DelaySeconds: 0 }),
    MessageAttributes: {
      text: { DataType: "String", StringValue: "a" },
      bytes: { DataType: "Binary", BinaryValue: "AA==" },
    },
    MessageSystemAttributes: {
      AWSTraceHeader: { DataType: "String", StringValue: "Root=1-5759e988-bd862e3fe1be46a994272793" },
    },
  };
  const lease = { ReceiptHandle, VisibilityTimeout: 30 };
  const Attributes = {
    VisibilityTimeout: "30",
    RedrivePolicy: "",
    RedriveAllowPolicy: '{"redrivePermission":"allowAll"}',
  };
  const wanted = { AttributeNames: ["All"], MessageSystemAttributeNames: ["SenderId"], MessageAttributeNames: ["t.*"] };
  const inputs: Record<string, Input> = {
    CreateQueue: { QueueName, Attributes: { FifoQueue: fifo ? "true" : undefined, DelaySeconds: "0" }, tags: {} },
    GetQueueUrl: { QueueName, QueueOwnerAWSAccountId: account },
    ListQueues: { QueueNamePrefix: QueueName.slice(0, 1), MaxResults: 10 },
    GetQueueAttributes: { QueueUrl, AttributeNames: ["All"] },
    SetQueueAttributes: { QueueUrl, Attributes },
    ListDeadLetterSourceQueues: { QueueUrl, MaxResults: 10 },
    TagQueue: { QueueUrl, Tags: { team: "billing" } },
    ListQueueTags: { QueueUrl },
    UntagQueue: { QueueUrl, TagKeys: ["team"] },
    AddPermission: { QueueUrl, Label: "label", AWSAccountIds: [account], Actions: ["SendMessage"] },
    RemovePermission: { QueueUrl, Label: "label" },
    SendMessage: { QueueUrl, ...message },
    SendMessageBatch: { QueueUrl, Entries: [{ Id: "a", ...message }] },
    ReceiveMessage: {
      QueueUrl,
      ...wanted,
      MaxNumberOfMessages: 1,
      VisibilityTimeout: 1,
      WaitTimeSeconds: 0,
      ReceiveRequestAttemptId: fifo ? "try" : undefined,
    },
    ChangeMessageVisibility: { QueueUrl, ...lease },
    ChangeMessageVisibilityBatch: { QueueUrl, Entries: [{ Id: "a", ...lease }] },
    DeleteMessage: { QueueUrl, ReceiptHandle },
    DeleteMessageBatch: { QueueUrl, Entries: [{ Id: "a", ReceiptHandle }] },
    StartMessageMoveTask: { SourceArn, MaxNumberOfMessagesPerSecond: 1 },
    ListMessageMoveTasks: { SourceArn, MaxResults: 1 },
    CancelMessageMoveTask: { TaskHandle },
    PurgeQueue: { QueueUrl },
    DeleteQueue: { QueueUrl },
  };
  expect(Object.keys(inputs).sort()).toEqual([...actions.keys()].sort());
  return Object.entries(inputs);
}

/** Any value, sound or not, as the fields of a form. Lists keep their plural names, which the Query protocol takes too. */
export function asForm(value: unknown, name = ""): Record<string, string> {
  if (value === undefined) return {};
  if (typeof value !== "object" || value === null) return { [name]: `${value}` };
  const keyName = MAP_KEYS[name.split(".").at(-1) ?? ""];
  const items = keyName
    ? Object.entries(value).flatMap(([key, Value]) => (Value === undefined ? [] : { [keyName]: key, Value }))
    : value;
  const parts = Array.isArray(items) ? items.map((item, at) => [at + 1, item]) : Object.entries(items);
  return Object.assign({}, ...parts.map(([part, inner]) => asForm(inner, name ? `${name}.${part}` : `${part}`)));
}

/** Asks for every action in both protocols, on each route, and with the signature in a header and in the URL. */
export async function walkSqs(
  user: SqsUser,
  objects: SqsObjects,
  signing: Signing | "unsigned" = {},
): Promise<(SqsAnswer & { action: string; label: string })[]> {
  const answers = [];
  for (const [index, [action, input]] of sqsInputs(objects).entries()) {
    const ofQueue = input.QueueUrl ? objects.QueueUrl : user.url;
    const [one, other] = index % 2 ? [user.url, ofQueue] : [ofQueue, user.url];
    const form = user.request("query", action, asForm(input), one);
    const requests = [
      user.request("json", action, input),
      form,
      { method: "GET" as const, url: `${other}?${form.body}`, headers: {} },
    ];
    const sent = requests.map(async (request) => {
      const presign = request.method === "GET" ? 900 : undefined;
      const answer = await sendRequest(
        signing === "unsigned" ? request : await user.sign(request, { presign, ...signing }),
      );
      return {
        ...answer,
        action,
        label: `${action} by ${request.method} ${request.url.split("?")[0]}: ${answer.code}`,
      };
    });
    answers.push(...(await Promise.all(sent)));
  }
  return answers;
}

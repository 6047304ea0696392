import type { SQS } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createSqsWorld, type SqsProtocol, type SqsWorld, sendRequest, sqsUser } from "../../../../test/sqs.ts";

const AWKWARD = ` <a href="x">&amp; ]]> 'q' + 100% \r\n\r\t\u0085\u2028 é😀 `;
let world: SqsWorld;
let QueueUrl: string;

beforeAll(async () => {
  world = await createSqsWorld();
  QueueUrl = await world.user.createQueue("orders");
});
afterAll(() => world[Symbol.asyncDispose]());

/** Gives each answer, or the code of each error. */
async function story(sqs: SQS): Promise<unknown[]> {
  const told: unknown[] = [];
  const step = async <Output extends object>(asked: Promise<Output>): Promise<Partial<Output>> => {
    const output = await asked.catch(({ Code, $metadata }) => ({ Code, status: $metadata.httpStatusCode }));
    told.push(output);
    return output as Partial<Output>;
  };
  const dead = { QueueUrl: (await step(sqs.createQueue({ QueueName: "dead" }))).QueueUrl };
  const SourceArn = (await step(sqs.getQueueAttributes({ ...dead, AttributeNames: ["QueueArn"] }))).Attributes
    ?.QueueArn;
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: SourceArn, maxReceiveCount: 1 });
  const made = sqs.createQueue({
    QueueName: "story",
    Attributes: { RedrivePolicy },
    tags: { "a b": "c+d", empty: "" },
  });
  const queue = { QueueUrl: (await step(made)).QueueUrl };
  await step(sqs.setQueueAttributes({ ...queue, Attributes: { VisibilityTimeout: "45", DelaySeconds: "0" } }));
  await step(sqs.getQueueAttributes({ ...queue, AttributeNames: ["VisibilityTimeout", "RedrivePolicy"] }));
  await step(sqs.tagQueue({ ...queue, Tags: { team: "é", old: "1" } }));
  await step(sqs.untagQueue({ ...queue, TagKeys: ["old"] }));
  await step(sqs.listQueueTags(queue));
  const { NextToken } = await step(sqs.listQueues({ MaxResults: 1 }));
  await step(sqs.listQueues({ MaxResults: 1, NextToken }));
  await step(sqs.listDeadLetterSourceQueues(dead));

  const MessageAttributes = {
    "a.text": { DataType: "String", StringValue: AWKWARD },
    bytes: { DataType: "Binary", BinaryValue: Uint8Array.of(0, 251, 255) },
  };
  await step(sqs.sendMessage({ ...queue, MessageBody: AWKWARD, MessageAttributes }));
  const Entries = Array.from({ length: 10 }, (_, n) => ({ Id: `n${n}`, MessageBody: n === 4 ? "\0" : `${n}` }));
  await step(sqs.sendMessageBatch({ ...queue, Entries }));
  await step(sqs.sendMessageBatch({ ...queue, Entries: [] }));
  const wanted = { MessageAttributeNames: ["All"], MessageSystemAttributeNames: ["ApproximateReceiveCount" as const] };
  const { Messages = [] } = await step(sqs.receiveMessage({ ...queue, ...wanted, MaxNumberOfMessages: 10 }));
  expect(Messages[0]).toMatchObject({ Body: AWKWARD, MessageAttributes });
  const leases = Messages.map(({ ReceiptHandle }, n) => ({ Id: `n${n}`, ReceiptHandle, VisibilityTimeout: 0 }));
  await step(
    sqs.changeMessageVisibility({
      ...queue,
      ...leases[0],
      ReceiptHandle: leases[0]?.ReceiptHandle,
      VisibilityTimeout: 5,
    }),
  );
  await step(sqs.deleteMessage({ ...queue, ReceiptHandle: leases[0]?.ReceiptHandle }));
  await step(sqs.deleteMessageBatch({ ...queue, Entries: [...leases.slice(2), { Id: "bad", ReceiptHandle: "bad" }] }));
  await step(sqs.changeMessageVisibilityBatch({ ...queue, Entries: leases.slice(1, 2) }));
  await step(sqs.receiveMessage(queue));
  await step(sqs.startMessageMoveTask({ SourceArn }));
  await expect
    .poll(
      async () => {
        await world.advance(1);
        return (await sqs.listMessageMoveTasks({ SourceArn })).Results?.[0]?.Status;
      },
      { timeout: 25_000 },
    )
    .toBe("COMPLETED");
  await step(sqs.listMessageMoveTasks({ SourceArn }));
  await step(sqs.cancelMessageMoveTask({ TaskHandle: "none" }));
  await step(sqs.addPermission({ ...queue, Label: "l", AWSAccountIds: ["1"], Actions: ["SendMessage"] }));
  await step(sqs.removePermission({ ...queue, Label: "l" }));
  await step(sqs.purgeQueue(dead));
  await step(sqs.deleteQueue(queue));
  await step(sqs.getQueueUrl({ QueueName: "story" }));
  return told;
}

test("one story gives the same answers in both protocols", async () => {
  const tell = async (protocol: SqsProtocol): Promise<string> => {
    const user = await sqsUser(world, await world.addTenant(protocol));
    // Ids and times differ from one telling to the next. XML cannot tell an empty list from none.
    const comparable = (key: string, value: unknown): unknown => {
      if (key === "$metadata" || (Array.isArray(value) && value.length === 0)) return undefined;
      if (/^(MessageId|ReceiptHandle|TaskHandle|NextToken|StartedTimestamp)$/.test(key)) return typeof value;
      return typeof value === "string" ? value.replace(/\b\d{12}\b/, "ACCOUNT") : value;
    };
    return JSON.parse(JSON.stringify(await story(user.speaking(protocol)), comparable));
  };

  const inJson = await tell("json");

  expect(await tell("query")).toEqual(inJson);
  expect(inJson.at(-1)).toEqual({ Code: "AWS.SimpleQueueService.NonExistentQueue", status: 400 });
});

test("an answer in XML has AWS's shape, and keeps a carriage return", async () => {
  await world.put("orders", "a\r\n<b>");

  const full = await world.user.raw("query", "ReceiveMessage", {
    QueueUrl,
    "AttributeName.1": "ApproximateReceiveCount",
  });
  const empty = await world.user.raw("query", "ReceiveMessage", { QueueUrl });

  expect(full.text).toContain("<Body>a&#xD;\n&lt;b&gt;</Body>");
  expect(full.text).toContain("<Attribute><Name>ApproximateReceiveCount</Name><Value>1</Value></Attribute>");
  expect(empty.text).toBe(
    '<?xml version="1.0"?><ReceiveMessageResponse xmlns="http://queue.amazonaws.com/doc/2012-11-05/"><ReceiveMessageResult/>' +
      `<ResponseMetadata><RequestId>${empty.headers.get("x-amzn-requestid")}</RequestId></ResponseMetadata></ReceiveMessageResponse>`,
  );
});

test("a queue's URL stands for QueueUrl, unless that is given", async () => {
  const other = await world.user.createQueue("other");
  const at = async (url: string, action: string, fields: object): Promise<string> =>
    (await sendRequest(await world.user.sign(world.user.request("query", action, fields, url)))).text;
  const arn = { AttributeName: "QueueArn" };

  expect(await at(QueueUrl, "GetQueueAttributes", arn)).toContain(":orders<");
  expect(await at(`${QueueUrl}/`, "GetQueueAttributes", arn)).toContain(":orders<");
  expect(await at(QueueUrl, "GetQueueAttributes", { ...arn, QueueUrl: other })).toContain(":other<");
  expect(await at(`${QueueUrl}s`, "GetQueueAttributes", arn)).toContain("does not exist for this wsdl version");
  expect(await at(QueueUrl, "ListQueues", {})).toContain("The action ListQueues is not valid for this endpoint.");
  const bare = await sendRequest(await world.user.sign({ method: "GET", url: QueueUrl, headers: {} }));
  expect(bare).toMatchObject({ status: 404, text: expect.stringContaining("<UnknownOperationException") });
});

test("a single item needs no number, and a null is no member", async () => {
  await world.user.raw("query", "TagQueue", { QueueUrl, "Tag.Key": "team", "Tag.Value": "billing" });

  expect((await world.sqs.listQueueTags({ QueueUrl })).Tags).toEqual({ team: "billing" });
  expect((await world.user.raw("json", "ListQueues", { MaxResults: null })).status).toBe(200);
});

test.each<[SqsProtocol, string, string, string, string]>([
  ["json", "Fly", "{}", "InvalidAction", "Fly"],
  ["json", "constructor", "{}", "InvalidAction", "constructor"],
  ["json", "ListQueues", "{", "MalformedInput", "not valid JSON"],
  ["json", "ListQueues", '{"MaxResults":"1"}', "InvalidParameterValue", "MaxResults"],
  ["json", "GetQueueUrl", "{}", "MissingParameter", "The request must contain the parameter QueueName."],
  ["json", "PurgeQueue", '{"QueueUrl":"arn:aws:sqs:r:000000000001:orders"}', "InvalidAddress", "not its ARN"],
  ["json", "PurgeQueue", '{"QueueUrl":1}', "InvalidParameterValue", 'It must be text. Put it in quotes."'],
  [
    "json",
    "SendMessageBatch",
    '{"QueueUrl":"q","Entries":[{"Id":"a"}]}',
    "MissingParameter",
    "RequestEntry.1.MessageBody",
  ],
  ["query", "", "", "MissingAction", "Action"],
  [
    "query",
    "ListQueues",
    "MaxResults=1.5",
    "InvalidParameterValue",
    "MaxResults is invalid. Reason: It must be a number.",
  ],
  ["query", "ListQueues", "MaxResults=1&MaxResults=2", "InvalidParameterValue", "twice"],
  ["query", "ListQueues", "QueueNamePrefix=%E9", "MalformedQueryString", "UTF-8"],
  ["query", "ListQueues", "a=1&".repeat(2000), "InvalidParameterValue", "at most 2000"],
  ["query", "TagQueue", "QueueUrl=orders&Tag.1.Key=a", "MissingParameter", "Tag.Value"],
  ["query", "DeleteMessageBatch", "QueueUrl=orders", "AWS.SimpleQueueService.EmptyBatchRequest", "at least one"],
])("in %s, a wrong %s is refused with its cause (%#)", async (protocol, action, input, code, cause) => {
  expect(await world.user.raw(protocol, action, input)).toMatchObject({ code, text: expect.stringContaining(cause) });
});

test("an error in JSON has both of its names, and a request id", async () => {
  const { status, headers, text } = await world.user.raw("json", "GetQueueUrl", { QueueName: "missing" });

  expect([status, headers.get("x-amzn-query-error")]).toEqual([400, "AWS.SimpleQueueService.NonExistentQueue;Sender"]);
  expect(headers.get("x-amzn-requestid")).toMatch(/^[0-9a-f-]{36}$/);
  expect(JSON.parse(text)).toEqual({
    __type: "com.amazonaws.sqs#QueueDoesNotExist",
    message: "The specified queue does not exist.",
  });
});

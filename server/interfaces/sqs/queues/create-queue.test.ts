import type { SQS } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { numbered } from "../../../../test/recovery.ts";
import { createSqsWorld, SqsUser, type SqsWorld } from "../../../../test/sqs.ts";
import { failure, redrivePolicy } from "../../../../test/sqs-queues.ts";

let world: SqsWorld;
let sqs: SQS;
beforeAll(async () => {
  world = await createSqsWorld();
  sqs = world.sqs;
});
afterAll(() => world[Symbol.asyncDispose]());

const FIFO = { FifoQueue: "true" };
const create = (name: string, attributes?: Record<string, string>) => world.user.createQueue(name, attributes);

test.each<[string, Record<string, string>, RegExp]>([
  ["a.b", {}, /^InvalidParameterValue: Can only include alphanumeric/],
  ["q".repeat(81), {}, /^InvalidParameterValue: Can only include/],
  ["bad.fifo", {}, /^InvalidParameterValue: Can only include/],
  ["bad", FIFO, /^InvalidParameterValue: The name of a FIFO queue/],
  ["bad", { FifoQueue: "false" }, /^InvalidAttributeName: Unknown Attribute FifoQueue\.$/],
  ["bad", { constructor: "1" }, /^InvalidAttributeName: Unknown Attribute constructor\.$/],
  ["bad", { QueueArn: "x" }, /^InvalidAttributeName/],
  ["bad", { DeduplicationScope: "queue" }, /^InvalidAttributeName: You can specify the DeduplicationScope only/],
  [
    "bad",
    { VisibilityTimeout: "43201" },
    /^InvalidAttributeValue: Invalid .* VisibilityTimeout\. Reason: It must.*43,?200/,
  ],
  ["bad", { DelaySeconds: "" }, /^InvalidAttributeValue/],
  ["bad", { DelaySeconds: "1.5" }, /^InvalidAttributeValue: .*must be a whole number\.$/],
  ["bad", { MessageRetentionPeriod: "59" }, /^InvalidAttributeValue/],
  ["bad.fifo", { ...FIFO, ContentBasedDeduplication: "yes" }, /^InvalidAttributeValue/],
  ["bad.fifo", { ...FIFO, FifoThroughputLimit: "perMessageGroupId" }, /DeduplicationScope must be messageGroup/],
  ["bad", { Policy: "{}" }, /^UnsupportedOperation: .*IAM/],
  ["bad", { KmsMasterKeyId: "alias/aws/sqs" }, /^UnsupportedOperation: .*encryption/],
  ["bad", { SqsManagedSseEnabled: "true" }, /^UnsupportedOperation: .*encryption/],
  ["bad", { RedrivePolicy: "[" }, /^InvalidParameterValue: .*not a valid JSON map/],
  ["bad", { RedrivePolicy: "{}" }, /mandatory attribute: maxReceiveCount/],
  ["bad", { RedrivePolicy: redrivePolicy("arn:", 1001) }, /maxReceiveCount: 1001, valid values are from 1 to 1000/],
  ["bad", { RedrivePolicy: redrivePolicy("arn:aws:sqs:r:999999999999:plain", 1) }, /target does not exist/],
  ["bad", { RedriveAllowPolicy: '{"redrivePermission":"some"}' }, /^InvalidAttributeValue/],
  ["bad", { RedriveAllowPolicy: '{"redrivePermission":"byQueue"}' }, /^InvalidParameterValue: .*one or more/],
])("CreateQueue refuses %s with %j, and makes nothing", async (name, attributes, error) => {
  expect(await failure(create(name, attributes))).toMatch(error);
  expect(await failure(sqs.getQueueUrl({ QueueName: name }))).toMatch(/^QueueDoesNotExist/);
});

test("workers on two servers create one queue at once, and only a different value is refused", async () => {
  const other = new SqsUser((await world.addProcess("web")).url, world.clock, world.user.key);
  const wanted = { VisibilityTimeout: "1800", Policy: "", SqsManagedSseEnabled: "false" };
  await Promise.all(numbered(12).map((_, n) => (n % 2 ? other : world.user).createQueue("celery", wanted)));
  await create("celery");
  await create("celery", { VisibilityTimeout: "01800", DelaySeconds: "0" });

  expect((await world.rest("GET", "/v1/queues/celery/changes")).body.changes).toHaveLength(1);
  expect(await failure(create("celery", { ...wanted, DelaySeconds: "1" }))).toBe(
    "QueueNameExists: A queue already exists with the same name and a different value for attribute DelaySeconds",
  );
  expect(await failure(sqs.createQueue({ QueueName: "celery", tags: { a: "b" } }))).toMatch(/different tags$/);
});

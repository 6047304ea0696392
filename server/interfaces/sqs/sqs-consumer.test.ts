import { SQS } from "@aws-sdk/client-sqs";
import { Consumer, type ConsumerOptions } from "sqs-consumer";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { many } from "../../../test/limit-checks.ts";
import { createSqsWorld, type SqsWorld } from "../../../test/sqs.ts";

let world: SqsWorld;
/** AWS's client as it comes, with its own signer and retries. */
let sqs: SQS;

beforeAll(async () => {
  world = await createSqsWorld({ clock: "real" });
  sqs = new SQS({ endpoint: world.url, region: "us-east-1", credentials: world.user.key, defaultsMode: "legacy" });
});

afterAll(() => world[Symbol.asyncDispose]());

/** Runs a consumer until it has deleted so many messages. An error of SQS's fails the test. */
async function consume(count: number, options: ConsumerOptions): Promise<void> {
  const consumer = Consumer.create({ sqs, ...options });
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let left = count;
  consumer.on("message_processed", () => --left === 0 && resolve());
  consumer.on("error", reject);
  consumer.start();
  await promise.finally(() => consumer.stop({ abort: true }));
}

async function depthOf(name: string): Promise<number> {
  return (await world.api.queues.get.query({ name })).depth;
}

test("a consumer takes what the SDK and REST send, with its attributes", async () => {
  const queueUrl = await world.user.createQueue("orders");
  const MessageAttributes = { Total: { DataType: "Number", StringValue: "120" } };
  const seen = new Map<unknown, unknown>();
  const consuming = consume(2, {
    queueUrl,
    messageAttributeNames: ["Total"],
    async handleMessage(message) {
      seen.set(message.Body, message.MessageAttributes);
      return message;
    },
  });
  await sqs.sendMessage({ QueueUrl: queueUrl, MessageBody: "Grüße 🚂", MessageAttributes });
  await world.put("orders", "by REST");
  await consuming;

  expect(Object.fromEntries(seen)).toEqual({ "Grüße 🚂": MessageAttributes, "by REST": undefined });
  expect(await depthOf("orders")).toBe(0);
});

test("a consumer of batches gets each FIFO group in order", async () => {
  const queueUrl = await world.user.createQueue("steps.fifo", { FifoQueue: "true", ContentBasedDeduplication: "true" });
  const groups = ["a", "b", "c"];
  for (const group of groups) {
    const Entries = many(10, (n) => ({ Id: `${n}`, MessageGroupId: group, MessageBody: `${group}${n}` }));
    await sqs.sendMessageBatch({ QueueUrl: queueUrl, Entries });
  }
  const seen: string[] = [];
  await consume(30, {
    queueUrl,
    batchSize: 7,
    suppressFifoWarning: true,
    async handleMessageBatch(messages) {
      seen.push(...messages.map(({ Body }) => `${Body}`));
      return messages;
    },
  });

  for (const group of groups)
    expect(seen.filter((body) => body.startsWith(group))).toEqual(many(10, (n) => `${group}${n}`));
  expect(await depthOf("steps.fifo")).toBe(0);
});

test("a message whose handler keeps throwing reaches the dead-letter queue's consumer", async () => {
  const dead = await world.user.createQueue("dead");
  const { Attributes } = await sqs.getQueueAttributes({ QueueUrl: dead, AttributeNames: ["QueueArn"] });
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: Attributes?.QueueArn, maxReceiveCount: 3 });
  const queueUrl = await world.user.createQueue("failing", { RedrivePolicy });
  await sqs.sendMessage({ QueueUrl: queueUrl, MessageBody: "poison" });
  const counts: unknown[] = [];
  const failing = Consumer.create({
    sqs,
    queueUrl,
    terminateVisibilityTimeout: true,
    messageSystemAttributeNames: ["ApproximateReceiveCount"],
    async handleMessage({ Attributes }) {
      counts.push(Attributes?.ApproximateReceiveCount);
      throw new Error("It cannot be handled.");
    },
  });
  const errors: Error[] = [];
  failing.on("error", (error) => errors.push(error));
  failing.start();
  onTestFinished(() => failing.stop({ abort: true }));

  await consume(1, { queueUrl: dead, handleMessage: async (message) => message });
  expect({ counts, errors }).toEqual({ counts: ["1", "2", "3"], errors: [] });
  expect([await depthOf("failing"), await depthOf("dead")]).toEqual([0, 0]);
});

import type { SQS } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { DEAD, peekBodies } from "../../../../test/recovery.ts";
import { createSqsWorld, type SqsWorld } from "../../../../test/sqs.ts";
import { attributesOf, failure, redrivePolicy } from "../../../../test/sqs-queues.ts";

let world: SqsWorld;
let sqs: SQS;
beforeAll(async () => {
  world = await createSqsWorld();
  sqs = world.sqs;
});
afterAll(() => world[Symbol.asyncDispose]());

const FIFO = { FifoQueue: "true" };
const create = (name: string, attributes?: Record<string, string>) => world.user.createQueue(name, attributes);
const set = (QueueUrl: string, Attributes: Record<string, string>) => sqs.setQueueAttributes({ QueueUrl, Attributes });

test("redrive policies are checked, shown and listed, and a deleted dead-letter queue loses no later message", async () => {
  const dead = await create("dead");
  const { QueueArn: arn = "" } = await attributesOf(sqs, dead);
  const RedrivePolicy = redrivePolicy(arn, "1");
  const allow = (policy: object) => set(dead, { RedriveAllowPolicy: JSON.stringify(policy) });
  for (const policy of [
    { redrivePermission: "allowAll" },
    { redrivePermission: "denyAll" },
    { redrivePermission: "byQueue", sourceQueueArns: [arn.replace(/dead$/, "source")] },
  ]) {
    await allow(policy);
    expect(JSON.parse((await attributesOf(sqs, dead)).RedriveAllowPolicy ?? "")).toEqual(policy);
  }

  expect(await failure(create("stranger", { RedrivePolicy }))).toMatch(/does not allow stranger/);
  expect(await failure(create("source.fifo", { ...FIFO, RedrivePolicy }))).toMatch(/same type/);
  expect(await failure(set(dead, { RedrivePolicy }))).toMatch(/its own dead-letter queue/);
  const source = await create("source", { RedrivePolicy });
  await create("source", { RedrivePolicy: ` ${redrivePolicy(arn, 1)}` });
  expect((await attributesOf(sqs, source)).RedrivePolicy).toBe(redrivePolicy(arn, 1));
  expect((await sqs.listDeadLetterSourceQueues({ QueueUrl: dead })).queueUrls).toEqual([source]);
  expect((await sqs.listDeadLetterSourceQueues({ QueueUrl: source })).queueUrls).toEqual([]);

  await sqs.deleteQueue({ QueueUrl: dead });
  await world.put("source", "failing");
  await world.receive("source", { leaseSeconds: 1 });
  await world.advance(2);
  expect(await peekBodies(world, DEAD)).toContain("failing");
  await set(source, { RedrivePolicy: "" });
  expect(await world.api.queues.get.query({ name: "source" })).toMatchObject({
    backoutQueue: null,
    backoutThreshold: 0,
  });
});

test("a queue made over REST tells where its failures go, and takes back what it has shown", async () => {
  await world.queue("eu/rest.fifo");
  const url = await create("eu/rest.fifo", FIFO);
  const { RedrivePolicy = "", MessageRetentionPeriod } = await attributesOf(sqs, url);
  await set(url, { RedrivePolicy });

  expect(JSON.parse(RedrivePolicy)).toEqual({
    deadLetterTargetArn: expect.stringContaining(DEAD),
    maxReceiveCount: 10,
  });
  expect(MessageRetentionPeriod).toBeUndefined();
  expect((await world.rest("GET", "/v1/queues/eu%2Frest.fifo/changes")).body.changes).toHaveLength(1);
});

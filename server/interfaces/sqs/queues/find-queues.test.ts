import type { SQS } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createSqsWorld, type SqsWorld, sqsUser } from "../../../../test/sqs.ts";
import { attributesOf, countsOf, failure } from "../../../../test/sqs-queues.ts";

let world: SqsWorld;
let sqs: SQS;
beforeAll(async () => {
  world = await createSqsWorld();
  sqs = world.sqs;
});
afterAll(() => world[Symbol.asyncDispose]());

const create = (name: string, attributes?: Record<string, string>) => world.user.createQueue(name, attributes);
const namesIn = (urls: string[] = []) => urls.map((url) => url.split("/").at(-1));

test("ListQueues pages over ordinary queues and their aliases", async () => {
  await Promise.all(["list-b", "list-a", "List-c"].map((name) => create(name)));
  await world.queue("list-alias", { type: "alias", target: "list-a" });
  await world.queue("list-broken", { type: "alias", target: "nothing" });
  await world.queue("list-remote", { type: "remote", remoteManager: "far", remoteQueue: "q" });
  await world.queue("list-xmit", { type: "transmission" });
  await world.api.topics.put.mutate({ name: "list-topic" });

  const first = await sqs.listQueues({ QueueNamePrefix: "list-", MaxResults: 2 });
  const second = await sqs.listQueues({ QueueNamePrefix: "list-", MaxResults: 2, NextToken: first.NextToken });

  expect(namesIn(first.QueueUrls)).toEqual(["list-a", "list-alias"]);
  expect([namesIn(second.QueueUrls), second.NextToken]).toEqual([["list-b"], undefined]);
  expect((await sqs.listQueues({ QueueNamePrefix: "SYSTEM" })).QueueUrls).toBeUndefined();
  expect(await failure(sqs.listQueues({ MaxResults: 1001 }))).toMatch(/^InvalidParameterValue/);
  expect(await failure(sqs.listQueues({ NextToken: "made-up" }))).toMatch(/Invalid NextToken/);
  expect(await failure(create("list-topic"))).toMatch(/^QueueNameExists: .*"topic"/);
  const { QueueUrl: topic } = await sqs.getQueueUrl({ QueueName: "list-topic" });
  expect(await failure(sqs.purgeQueue({ QueueUrl: topic }))).toMatch(/^UnsupportedOperation/);
  expect(await failure(sqs.deleteQueue({ QueueUrl: topic }))).toMatch(/^UnsupportedOperation/);
});

test.each(["send", "receive"] as const)("a key that may only %s can start up, and no more", async (permission) => {
  const [QueueUrl, hidden] = [await create("mine", { DelaySeconds: "1" }), await create("hidden")];
  await world.queue("mine-alias", { type: "alias", target: "hidden" });
  const user = await sqsUser(world, world, [{ queues: "mine*", permissions: [permission] }]);

  expect(await user.createQueue("mine", { DelaySeconds: "1" })).toBe(QueueUrl);
  expect((await user.sqs.getQueueUrl({ QueueName: "mine" })).QueueUrl).toBe(QueueUrl);
  expect((await user.sqs.listQueues({})).QueueUrls).toEqual([QueueUrl]);
  expect(await countsOf(user.sqs, QueueUrl)).toEqual([0, 0, 0]);
  const refused = [
    user.createQueue("mine-new"),
    user.createQueue("hidden"),
    user.sqs.getQueueUrl({ QueueName: "hidden" }),
    user.sqs.getQueueUrl({ QueueName: "missing" }),
    attributesOf(user.sqs, hidden),
    attributesOf(user.sqs, `${QueueUrl}-alias`),
    user.sqs.setQueueAttributes({ QueueUrl, Attributes: { DelaySeconds: "2" } }),
    user.sqs.tagQueue({ QueueUrl, Tags: { a: "b" } }),
    user.sqs.purgeQueue({ QueueUrl }),
    user.sqs.deleteQueue({ QueueUrl }),
  ];
  for (const error of await Promise.all(refused.map(failure))) expect(error).toMatch(/^AccessDenied/);
});

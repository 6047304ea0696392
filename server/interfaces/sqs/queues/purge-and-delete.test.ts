import type { SQS } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { DEAD, numbered, peekBodies } from "../../../../test/recovery.ts";
import { createSqsWorld, type SqsWorld } from "../../../../test/sqs.ts";
import { countsOf, failure } from "../../../../test/sqs-queues.ts";

let world: SqsWorld;
let sqs: SQS;
beforeAll(async () => {
  world = await createSqsWorld();
  sqs = world.sqs;
});
afterAll(() => world[Symbol.asyncDispose]());

const create = (name: string, attributes?: Record<string, string>) => world.user.createQueue(name, attributes);

test("a purge has taken every message when it is answered, spares later ones, and can be repeated", async () => {
  const QueueUrl = await create("purged");
  await world.put("purged", { body: "late", delaySeconds: 60 }, ...numbered(999));
  await world.put("purged", ...numbered(200));
  await world.receive("purged", { max: 2 });

  await sqs.purgeQueue({ QueueUrl });
  expect(await countsOf(sqs, QueueUrl)).toEqual([0, 0, 0]);
  await sqs.purgeQueue({ QueueUrl });
  await sqs.sendMessage({ QueueUrl, MessageBody: "after" });
  await world.advance(5);
  expect(await peekBodies(world, "purged")).toEqual(["after"]);

  await world.put("purged", ...numbered(5));
  const { job } = await world.api.recovery.purge.mutate({ name: "purged", perSecond: 1 });
  expect(await failure(sqs.purgeQueue({ QueueUrl }))).toMatch(/^PurgeQueueInProgress/);
  await world.api.recovery.cancel.mutate({ id: job?.id ?? "" });
});

test("many queues are deleted at once with their messages, and a name is free again at once", async () => {
  const names = numbered(24).map((n) => `gone-${n}`);
  const urls = await Promise.all(names.map((name) => create(name)));
  await Promise.all(names.map((name) => world.put(name, "one", "two")));
  await world.receive("gone-0", { max: 1 });

  await Promise.all(urls.map((QueueUrl) => sqs.deleteQueue({ QueueUrl })));

  const [QueueUrl] = urls;
  expect((await sqs.listQueues({ QueueNamePrefix: "gone-" })).QueueUrls).toBeUndefined();
  expect(await failure(sqs.deleteQueue({ QueueUrl }))).toMatch(/^QueueDoesNotExist/);
  expect(await failure(sqs.sendMessage({ QueueUrl, MessageBody: "x" }))).toMatch(/^QueueDoesNotExist/);
  await sqs.sendMessage({ QueueUrl: await create("gone-0"), MessageBody: "new" });
  expect(await peekBodies(world, "gone-0")).toEqual(["new"]);
});

test("a queue that a rule feeds is not deleted, and keeps its messages", async () => {
  const QueueUrl = await create("fed");
  await world.api.rules.put.mutate({ name: "feed", action: { type: "forward", queues: ["fed"] } });
  await world.put("fed", "kept");

  expect(await failure(sqs.deleteQueue({ QueueUrl }))).toMatch(/^UnsupportedOperation: .*the rule "feed" forwards/);
  expect(await failure(sqs.deleteQueue({ QueueUrl: QueueUrl.replace(/fed$/, DEAD) }))).toMatch(/system queue/);
  expect(await world.api.queues.get.query({ name: "fed" })).toMatchObject({ depth: 1, putEnabled: true });
});

import type { QueueAttributeName, SQS } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { numbered } from "../../../../test/recovery.ts";
import { createSqsWorld, type SqsWorld } from "../../../../test/sqs.ts";
import { attributesOf, countsOf, failure } from "../../../../test/sqs-queues.ts";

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

test("a new queue has SQS's defaults, and its own times even where one of its name came before", async () => {
  await sqs.deleteQueue({ QueueUrl: await create("plain", { DelaySeconds: "5" }) });
  await world.advance(5);
  const created = Math.floor(world.clock.now() / 1000);
  const url = await create("plain");
  await world.advance(10);
  await set(url, { VisibilityTimeout: "0" });

  expect(await attributesOf(sqs, url)).toEqual({
    QueueArn: expect.stringMatching(/^arn:aws:sqs:us-east-1:\d{12}:plain$/),
    ApproximateNumberOfMessages: "0",
    ApproximateNumberOfMessagesNotVisible: "0",
    ApproximateNumberOfMessagesDelayed: "0",
    CreatedTimestamp: `${created}`,
    LastModifiedTimestamp: `${created + 10}`,
    VisibilityTimeout: "0",
    MaximumMessageSize: "1048576",
    MessageRetentionPeriod: "345600",
    DelaySeconds: "0",
    ReceiveMessageWaitTimeSeconds: "0",
    SqsManagedSseEnabled: "false",
  });
  expect(await attributesOf(sqs, await create("plain.fifo", FIFO))).toMatchObject({
    ...FIFO,
    ContentBasedDeduplication: "false",
    DeduplicationScope: "queue",
    FifoThroughputLimit: "perQueue",
  });
  const get = (...AttributeNames: QueueAttributeName[]) => sqs.getQueueAttributes({ QueueUrl: url, AttributeNames });
  expect((await get("DelaySeconds", "RedrivePolicy", "Policy")).Attributes).toEqual({ DelaySeconds: "0" });
  expect((await get()).Attributes).toBeUndefined();
  expect(await failure(get("FifoQueue"))).toBe("InvalidAttributeName: Unknown Attribute FifoQueue.");
  expect((await world.api.queues.get.query({ name: "plain" })).sqsUrl).toBe(url);
});

test("counts are those of the moment, before any sweep has looked", async () => {
  const url = await create("counted");
  await world.put("counted", "leased", "ready", { body: "late", delaySeconds: 20 }, { body: "a", group: "g" });
  await world.put("counted", { body: "b", group: "g" });
  await world.receive("counted", { max: 1, leaseSeconds: 10 });
  await world.runUntilIdle();

  expect(await countsOf(sqs, url)).toEqual([3, 1, 1]);
  world.clock.advance(10_000);
  expect(await countsOf(sqs, url)).toEqual([4, 0, 1]);
  world.clock.advance(10_000);
  expect(await countsOf(sqs, url)).toEqual([5, 0, 0]);
});

test("a FIFO queue's delayed group becomes visible whole, and a queue made again has forgotten its ids", async () => {
  const attributes = { ...FIFO, DelaySeconds: "5", ContentBasedDeduplication: "true" };
  const QueueUrl = await create("delayed.fifo", attributes);
  const send = (MessageBody: string) => sqs.sendMessage({ QueueUrl, MessageBody, MessageGroupId: "g" });
  for (const body of numbered(3)) await send(body);

  expect(await countsOf(sqs, QueueUrl)).toEqual([0, 0, 3]);
  world.clock.advance(5000);
  expect(await countsOf(sqs, QueueUrl)).toEqual([3, 0, 0]);
  await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 2 });
  expect(await countsOf(sqs, QueueUrl)).toEqual([1, 2, 0]);

  await sqs.deleteQueue({ QueueUrl });
  await create("delayed.fifo", attributes);
  await send("0");
  expect(await countsOf(sqs, QueueUrl)).toEqual([0, 0, 1]);
});

test("tags are added, replaced and removed within their limits, and permissions are refused", async () => {
  const { QueueUrl } = await sqs.createQueue({ QueueName: "tagged", tags: { Env: "a", env: "" } });
  const tag = (Tags: Record<string, string>) => sqs.tagQueue({ QueueUrl, Tags });
  await tag({ Env: "b", team: "हिंदी 1_.:/=+-@" });
  await sqs.untagQueue({ QueueUrl, TagKeys: ["team", "missing"] });

  expect(await failure(tag(Object.fromEntries(numbered(49).map((n) => [n, n]))))).toMatch(/Too many tags/);
  expect(await failure(tag({ "": "x" }))).toMatch(/between 1 and 128/);
  expect(await failure(tag({ "a*": "" }))).toMatch(/^InvalidParameterValue: Tag keys may only contain/);
  for (const a of ["b,c", "\0", "\ud800"]) expect(await failure(tag({ a }))).toMatch(/Tag values may only contain/);
  expect(await failure(tag({}))).toMatch(/^MissingParameter/);
  expect((await sqs.listQueueTags({ QueueUrl })).Tags).toEqual({ Env: "b", env: "" });
  await sqs.untagQueue({ QueueUrl, TagKeys: ["Env", "env"] });
  expect((await sqs.listQueueTags({ QueueUrl })).Tags).toBeUndefined();
  const permission = { QueueUrl, Label: "a", AWSAccountIds: ["111111111111"], Actions: ["SendMessage"] };
  expect(await failure(sqs.addPermission(permission))).toMatch(/^UnsupportedOperation/);
  expect(await failure(sqs.removePermission(permission))).toMatch(/^UnsupportedOperation/);
});

test("changes through SQS and in every other way leave each other's fields alone", async () => {
  const QueueUrl = await create("SHARED");
  const stored = () => world.api.queues.get.query({ name: "SHARED" });
  const apply = (file: string, tenant = world as Pick<SqsWorld, "api">) =>
    tenant.api.configuration.import.mutate({ file });
  await Promise.all([
    set(QueueUrl, { DelaySeconds: "7" }),
    world.api.queues.patch.mutate({ name: "SHARED", description: "Theirs" }),
    sqs.tagQueue({ QueueUrl, Tags: { a: "1" } }),
    world.api.queues.patch.mutate({ name: "SHARED", sqs: { receiveWaitSeconds: 3 } }),
    sqs.tagQueue({ QueueUrl, Tags: { b: "2" } }),
  ]);
  const { sqs: settings, description } = await stored();
  expect(description).toBe("Theirs");
  expect(settings).toMatchObject({ delaySeconds: 7, receiveWaitSeconds: 3, tags: { a: "1", b: "2" } });

  await world.queue("SHARED", { maxDepth: 5 });
  await world.api.mqsc.run.mutate({
    script: "DEFINE QLOCAL(SHARED) REPLACE MAXDEPTH(6)\nALTER QLOCAL(SHARED) DESCR(A)",
  });
  expect(await stored()).toMatchObject({ maxDepth: 6, description: "A" });
  await apply("version: 1\nqueues:\n  - name: SHARED\n    maxDepth: 7\n");
  expect(await stored()).toMatchObject({ maxDepth: 7, sqs: settings });

  const other = await world.addTenant("other");
  const { file } = await world.api.configuration.export.query({});
  await apply(file, other);
  expect((await other.api.queues.get.query({ name: "SHARED" })).sqs).toEqual(settings);
  expect((await other.api.configuration.export.query({})).file).toBe(file);

  await world.api.queues.patch.mutate({ name: "SHARED", sqs: null });
  await set(QueueUrl, { DelaySeconds: "8" });
  const [{ id }] = (await world.rest("GET", "/v1/queues/SHARED/changes")).body.changes;
  expect((await world.rest("POST", `/v1/queues/SHARED/changes/${id}/put-back`)).body.putBack).toEqual(["sqs"]);
  expect((await stored()).sqs).toBeUndefined();
});

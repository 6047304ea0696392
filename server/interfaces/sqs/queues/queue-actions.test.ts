import type { QueueAttributeName, SQS } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { DEAD, numbered, peekBodies } from "../../../../test/recovery.ts";
import { createSqsWorld, SqsUser, type SqsWorld, sqsUser } from "../../../../test/sqs.ts";
import { attributesOf, countsOf, failure, redrivePolicy } from "../../../../test/sqs-queues.ts";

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
const namesIn = (urls: string[] = []) => urls.map((url) => url.split("/").at(-1));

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

test("tags are added, replaced and removed within their limits, and permissions are refused", async () => {
  const { QueueUrl } = await sqs.createQueue({ QueueName: "tagged", tags: { Env: "a", env: "" } });
  const tag = (Tags: Record<string, string>) => sqs.tagQueue({ QueueUrl, Tags });
  await tag({ Env: "b", team: "c" });
  await sqs.untagQueue({ QueueUrl, TagKeys: ["team", "missing"] });

  expect(await failure(tag(Object.fromEntries(numbered(49).map((n) => [n, n]))))).toMatch(/Too many tags/);
  expect(await failure(tag({ "": "x" }))).toMatch(/between 1 and 128/);
  expect(await failure(tag({ a: "\0" }))).toMatch(/^InvalidParameterValue/);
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

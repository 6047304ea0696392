import type { SendMessageRequest } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { DEAD } from "../../../../test/recovery.ts";
import { createSqsWorld, type SqsWorld } from "../../../../test/sqs.ts";
import { bodiesOf, SqsQueue, text } from "../../../../test/sqs-messages.ts";
import { countsOf, failure } from "../../../../test/sqs-queues.ts";

let world: SqsWorld;
beforeAll(async () => {
  world = await createSqsWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

const create = (name: string, attributes?: Record<string, string>) => SqsQueue.create(world, name, attributes);

// The digests in this file are those that AWS gives for the same attributes.
test("attributes keep their case and type, and a receive's digest is of those that it asked for", async () => {
  const queue = await create("attributes");
  const MessageAttributes = { "Help.Me": text("Me"), Hello: text("There"), General: text("Kenobi") };
  const trace = "Root=1-5759e988-bd862e3fe1be46a994272793;Parent=53995c3f42cd8ad8;Sampled=1";
  const sentAt = `${world.clock.now()}`;

  const sent = await queue.send("msg", { MessageAttributes, MessageSystemAttributes: { AWSTraceHeader: text(trace) } });

  expect(sent).toMatchObject({
    MessageId: expect.stringMatching(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/),
    MD5OfMessageAttributes: "4c360f3fdafd970e05fae2f149d997f5",
    MD5OfMessageSystemAttributes: "5ae4d5d7636402d80f4eb6d213245a88",
  });
  const digestFor = async (...MessageAttributeNames: string[]) =>
    (await queue.receive({ MessageAttributeNames, VisibilityTimeout: 0 })).map((it) => it.MD5OfMessageAttributes);
  expect(await digestFor(".*")).toEqual([sent.MD5OfMessageAttributes]);
  expect(await digestFor("Hel.*")).toEqual(["83fee93c1bcd8b9a5a923ffacdc636c7"]);
  expect(await digestFor("Hello", "general", "AWS.")).toEqual(["a311262e065454b75da111d535b8dacd"]);
  expect(await digestFor()).toEqual([undefined]);
  await world.advance(1);
  const [message] = await queue.receive();
  expect([message?.MessageId, message?.MessageAttributes]).toEqual([sent.MessageId, MessageAttributes]);
  expect(message?.Attributes).toEqual({
    SenderId: "sqs",
    SentTimestamp: sentAt,
    ApproximateFirstReceiveTimestamp: sentAt,
    ApproximateReceiveCount: "5",
    AWSTraceHeader: trace,
  });
});

test("bytes come back as they were, and numbers without their spare zeros", async () => {
  const queue = await create("types");
  const BinaryValue = new TextEncoder().encode(
    "traceparent\x1e00-774062d6c37081a5a0b9b5b88e30627c-2d2482211f6489da-01",
  );
  const attr1 = { DataType: "Binary", BinaryValue };
  const numbers = ["01.50", "-.5", "0.000", "100", "1.0e5"].map((it, at) => [`n${at}`, text(it, "Number.float")]);

  const sent = await queue.send('"&quot;\r😀', { MessageAttributes: { attr1 } });
  await queue.send("numbers", { MessageAttributes: Object.fromEntries(numbers) });

  const [first, second] = await queue.receive();
  expect(sent.MD5OfMessageAttributes).toBe("8cbe4db156db8a94db8b801b7addb984");
  expect([first?.Body, first?.MessageAttributes]).toEqual(['"&quot;\r😀', { attr1 }]);
  const values = Object.values(second?.MessageAttributes ?? {}).map(({ StringValue }) => StringValue);
  expect(values).toEqual(["1.5", "-0.5", "0", "100", "1e5"]);
});

test("what SQS refuses is refused in its words, and nothing is stored", async () => {
  const queue = await create("refusing", { MaximumMessageSize: "1024" });
  const named = (name: string, value = text("x")) => ({ MessageAttributes: { [name]: value } });
  const eleven = Object.fromEntries([..."abcdefghijk"].map((name) => [name, text("x")]));
  const cases: [Partial<SendMessageRequest>, string][] = [
    [{ MessageBody: "" }, "must contain the parameter MessageBody"],
    [{ MessageBody: "\x01" }, "InvalidMessageContents"],
    [{ MessageBody: "\ud800" }, "InvalidMessageContents"],
    [{ MessageBody: "a".repeat(1017), ...named("k") }, "shorter than 1024 bytes"],
    [{ DelaySeconds: 901 }, "DelaySeconds must be >= 0 and <= 900"],
    [{ MessageDeduplicationId: "a" }, "not valid for this queue type"],
    [{ MessageGroupId: "a b" }, "MessageGroupId can only include"],
    [{ MessageAttributes: eleven }, "[11] exceeds the allowed maximum [10]"],
    [named("aWs.x"), "reserved for internal use"],
    [named("a..b"), "name 'a..b' is invalid"],
    [named("k", text("")), "non-empty value of type 'String'"],
    [named("k", text("x", "Binary")), "non-empty value of type 'Binary'"],
    [named("k", text("\0")), "Invalid characters found"],
    [named("k", text("x", "Text")), "supported type prefixes"],
    [named("k", text("one", "Number")), "Can't cast"],
    [named("k", text("1".repeat(39), "Number")), "38 precision digits"],
    [{ MessageSystemAttributes: { Other: text("x") } as object }, "name 'Other' is invalid"],
  ];

  for (const [input, words] of cases) expect(await failure(queue.send("body", input))).toContain(words);
  expect(await failure(queue.receive({ MaxNumberOfMessages: 11 }))).toContain("between 1 and 10");
  expect(await failure(queue.receive({ WaitTimeSeconds: 21 }))).toContain("<= 20");
  expect(await failure(queue.receive({ VisibilityTimeout: -1 }))).toContain("<= 43200");
  await queue.send("a".repeat(1016), named("k"));
  expect(await world.depth("refusing")).toBe(1);
});

test("a batch fails whole for its own faults, and by the entry for an entry's", async () => {
  const queue = await create("batches");
  const { QueueUrl } = queue;
  const send = (...entries: [string, string][]) =>
    world.sqs.sendMessageBatch({ QueueUrl, Entries: entries.map(([Id, MessageBody]) => ({ Id, MessageBody })) });
  const eleven = [..."abcdefghijk"].map((id): [string, string] => [id, id]);

  expect(await failure(send())).toMatch(/^EmptyBatchRequest/);
  expect(await failure(send(...eleven))).toMatch(/^TooManyEntriesInBatchRequest.*You have sent 11/);
  expect(await failure(send(["a", "1"], ["a", "2"]))).toMatch(/^BatchEntryIdsNotDistinct/);
  expect(await failure(send(["a:b", "1"]))).toMatch(/^InvalidBatchEntryId/);
  expect(await failure(send(["a", "x".repeat(2 ** 20)], ["b", "x"]))).toMatch(/^BatchRequestTooLong.*1048577 bytes/);
  expect(await send(["a", "one"], ["b", "\x01"], ["c", "two"])).toMatchObject({
    Successful: [{ Id: "a" }, { Id: "c" }],
    Failed: [{ Id: "b", Code: "InvalidMessageContents", SenderFault: true }],
  });

  const [one, two] = (await queue.receive()).map(({ ReceiptHandle }, at) => ({ Id: `${at}`, ReceiptHandle }));
  const deleted = await world.sqs.deleteMessageBatch({
    QueueUrl,
    Entries: [one ?? [], { Id: "x", ReceiptHandle: "x" }].flat(),
  });
  expect(deleted).toMatchObject({ Successful: [{ Id: "0" }], Failed: [{ Id: "x", Code: "ReceiptHandleIsInvalid" }] });
  const Entries = [one ?? [], two ?? []].flat().map((entry) => ({ ...entry, VisibilityTimeout: 0 }));
  expect(await world.sqs.changeMessageVisibilityBatch({ QueueUrl, Entries })).toMatchObject({
    Successful: [{ Id: "1" }],
    Failed: [{ Id: "0", Code: "ReceiptHandleIsInvalid" }],
  });
  expect(bodiesOf(await queue.receive())).toEqual(["two"]);
});

test("any handle that a message has had deletes it, however late and however often", async () => {
  const [queue, other] = [await create("handles"), await create("other")];
  await queue.send("late");
  await queue.send("old");
  const [late, old] = await queue.receive();
  await world.advance(31);

  await queue.delete(late);
  await queue.delete(late);
  expect(bodiesOf(await queue.receive())).toEqual(["old"]);
  expect(await failure(other.delete(old))).toMatch(/^ReceiptHandleIsInvalid/);
  expect(await failure(queue.delete({ ReceiptHandle: "garbage" }))).toMatch(/^ReceiptHandleIsInvalid/);
  await queue.delete(old);

  expect(await world.depth("handles")).toBe(0);
  expect(await failure(queue.hide(old, 5))).toContain("Message does not exist");
});

test("a message is hidden again at no cost in receives, and becomes a dead letter after its last", async () => {
  const letters = await create("letters");
  const queue = await create("failing", await letters.asDeadLetterQueue(2));
  const { MessageId } = await queue.send("body", { MessageAttributes: { Kind: text("x") } });
  const [first] = await queue.receive();
  await world.advance(31);

  expect(await failure(queue.hide(first, 43_200))).toContain("beyond the limit");
  await queue.hide(first, 100);
  await world.advance(99);
  expect(await countsOf(world.sqs, queue.QueueUrl)).toEqual([0, 1, 0]);
  await world.advance(2);
  expect(await queue.receive({ VisibilityTimeout: 0 })).toMatchObject([
    { Attributes: { ApproximateReceiveCount: "2" } },
  ]);

  expect(await queue.receive()).toEqual([]);
  const Attributes = { ApproximateReceiveCount: "3", DeadLetterQueueSourceArn: expect.stringMatching(/:failing$/) };
  expect(await letters.receive()).toMatchObject([{ MessageId, Attributes, MessageAttributes: { Kind: text("x") } }]);
});

test("a delay ends a long poll, a group orders nothing, and retention makes a dead letter", async () => {
  const queue = await create("timed", { DelaySeconds: "10", MessageRetentionPeriod: "60" });
  await queue.send("delayed");
  for (const body of ["a", "b"]) await queue.send(body, { DelaySeconds: 0, MessageGroupId: "g" });

  const [a] = await queue.receive({ MaxNumberOfMessages: 1 });
  const [b] = await queue.receive();
  expect([a?.Body, b?.Body, b?.Attributes?.MessageGroupId]).toEqual(["a", "b", "g"]);
  await Promise.all([queue.delete(a), queue.delete(b)]);
  const poll = queue.receive({ WaitTimeSeconds: 20 });
  await world.advance(10);
  expect(bodiesOf(await poll)).toEqual(["delayed"]);

  await world.advance(51);
  expect(await queue.receive()).toEqual([]);
  expect(await world.drain(DEAD)).toMatchObject([{ body: "delayed", deadLetter: { reason: "expired" } }]);
});

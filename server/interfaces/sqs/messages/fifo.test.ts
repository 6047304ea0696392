import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createSqsWorld, type SqsWorld, sqsUser } from "../../../../test/sqs.ts";
import { bodiesOf, SqsQueue } from "../../../../test/sqs-messages.ts";
import { countsOf, failure } from "../../../../test/sqs-queues.ts";
import { STATE_CODES } from "../../../engine/messages/delivery.ts";

let world: SqsWorld;
beforeAll(async () => {
  world = await createSqsWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

const create = (name: string, attributes?: Record<string, string>) => SqsQueue.create(world, name, attributes);

test("a receive takes a run of one group, which is then closed until all of the run is deleted", async () => {
  const queue = await create("runs.fifo");
  await queue.sendInGroups("a1", "b1", "a2", "b2", "a3", "a4", "c1");

  const run = await queue.receive({ MaxNumberOfMessages: 3 });
  expect(bodiesOf(run)).toEqual(["a1", "a2", "a3"]);
  await queue.delete(run[2]);
  await queue.delete(run[0]);
  await queue.sendInGroups("a5");
  expect(bodiesOf(await queue.receive())).toEqual(["b1", "b2", "c1"]);
  expect(await world.receive("runs.fifo")).toEqual([]);
  expect(await countsOf(world.sqs, queue.QueueUrl)).toEqual([2, 4, 0]);

  await queue.delete(run[1]);
  expect(bodiesOf(await queue.receive())).toEqual(["a4", "a5"]);
});

test.each([
  [0, []],
  [1, ["a1"]],
  [2, ["a1", "a2"]],
])("a run that comes back ends before member %i, whose timeout was extended", async (extended, back) => {
  const queue = await create(`gap${extended}.fifo`);
  await queue.sendInGroups("a1", "a2", "a3", "a4");
  const run = await queue.receive({ MaxNumberOfMessages: 3 });

  await queue.hide(run[extended], 50);
  await world.advance(31);

  expect(bodiesOf(await queue.receive({ VisibilityTimeout: 0 }))).toEqual(back);
  await world.advance(20);
  expect(bodiesOf(await queue.receive())).toEqual(["a1", "a2", "a3", "a4"]);
});

test("a handle ends with its timeout, and a group that has come back is listed after a new one", async () => {
  const queue = await create("handles.fifo");
  await queue.sendInGroups("a1", "a2", "b1");
  const [a1] = await queue.receive({ MaxNumberOfMessages: 2 });

  await queue.hide(a1, 0);

  expect(await failure(queue.delete(a1))).toContain("The receipt handle has expired.");
  const again = await queue.receive();
  expect(bodiesOf(again)).toEqual(["b1", "a1"]);
  expect(await failure(queue.hide(a1, 5))).toContain("The receipt handle has expired.");
  await queue.delete(again[1]);
  await queue.delete(again[1]);
  expect(await world.depth("handles.fifo")).toBe(2);
});

test("a repeat is dropped for five minutes, whatever its body or group, and also after a delete", async () => {
  const queue = await create("once.fifo");
  const send = (body: string, MessageGroupId: string) =>
    queue.send(body, { MessageGroupId, MessageDeduplicationId: "d" });
  const { MessageId, SequenceNumber } = await send("first", "a");
  const [first] = await queue.receive();
  await queue.delete(first);
  await world.advance(299);

  expect(await send("second", "b")).toMatchObject({ MessageId, SequenceNumber });
  expect(first?.Attributes).toMatchObject({ SequenceNumber, MessageGroupId: "a", MessageDeduplicationId: "d" });
  await world.advance(1);
  await send("third", "a");
  await queue.sendInGroups("a1", "a1");
  expect(bodiesOf(await queue.receive())).toEqual(["third", "a1"]);

  await world.sqs.purgeQueue({ QueueUrl: queue.QueueUrl });
  await send("after a purge", "a");
  expect(bodiesOf(await queue.receive())).toEqual(["after a purge"]);
});

test("deduplication can be by group, and a send needs its ids", async () => {
  const queue = await create("scoped.fifo", { DeduplicationScope: "messageGroup", ContentBasedDeduplication: "false" });
  const batch = (...groups: (string | undefined)[]) => {
    const entry = { MessageBody: "body", MessageDeduplicationId: "d" };
    const Entries = groups.map((MessageGroupId, at) => ({ ...entry, Id: `${at}`, MessageGroupId }));
    return world.sqs.sendMessageBatch({ QueueUrl: queue.QueueUrl, Entries });
  };

  const [a, b, repeat] = (await batch("a", "b", "a")).Successful ?? [];

  expect(repeat).toEqual({ ...a, Id: "2" });
  expect((await queue.receive()).map(({ MessageId }) => MessageId)).toEqual([a?.MessageId, b?.MessageId]);
  expect(await failure(batch("c", undefined))).toContain("must contain the parameter MessageGroupId");
  expect(await failure(queue.send("x", { MessageDeduplicationId: "x" }))).toContain("parameter MessageGroupId");
  expect(await failure(queue.sendInGroups("x"))).toContain("ContentBasedDeduplication");
  expect(await failure(queue.send("x", { DelaySeconds: 1 }))).toContain("not valid for this queue type");
});

test("a repeated receive gets the same messages and handles, hidden afresh, until one of them is changed", async () => {
  const queue = await create("attempts.fifo");
  await queue.sendInGroups("a1", "a2", "b1");
  const attempt = () => queue.receive({ ReceiveRequestAttemptId: "one", MaxNumberOfMessages: 2 });
  const first = await attempt();

  for (const _ of [1, 2]) {
    await world.advance(20);
    expect(await attempt()).toEqual(first);
  }
  await queue.hide(first[1], 100);

  expect(bodiesOf(await attempt())).toEqual(["b1"]);
});

test("a queue's delay is over for a whole group at once", async () => {
  const queue = await create("delayed.fifo", { DelaySeconds: "5" });
  await queue.sendInGroups("a1", "a2");
  await world.advance(3);
  await queue.sendInGroups("a3");
  await world.advance(2);

  expect(await countsOf(world.sqs, queue.QueueUrl)).toEqual([2, 0, 1]);
  expect(bodiesOf(await queue.receive())).toEqual(["a1", "a2"]);
});

test("so it is for a group that an earlier release had stored", async () => {
  const queue = await create("earlier.fifo", { DelaySeconds: "5" });
  await queue.sendInGroups("a1", "a2");
  const { pool } = world.services;
  await pool.query("update delivery set due_at = (data->>'expiresAt')::int8 where state = $1", [STATE_CODES.blocked]);
  const migration = await readFile("prisma/migrations/0023_fifo_messages/migration.sql", "utf8");

  await pool.query(migration.slice(migration.indexOf("WITH")));

  await world.advance(5);
  expect(await countsOf(world.sqs, queue.QueueUrl)).toEqual([2, 0, 0]);
});

test("dead letters keep their order and group in a FIFO queue, and on their way back", async () => {
  const letters = await create("letters.fifo");
  const queue = await create("failing.fifo", await letters.asDeadLetterQueue(1));
  await queue.sendInGroups("a1", "a2", "a3", "a4");
  const run = await queue.receive({ MaxNumberOfMessages: 3 });
  // So that the order of the rows is not that of the run.
  await queue.hide(run[0], 30);
  await world.advance(31);

  const [first] = await letters.receive({ MaxNumberOfMessages: 1 });
  expect(first?.Attributes).toMatchObject({ MessageGroupId: "a", MessageDeduplicationId: first?.MessageId });
  expect(await letters.receive()).toEqual([]);
  await letters.hide(first, 0);
  expect(bodiesOf(await letters.receive({ VisibilityTimeout: 0 }))).toEqual(["a1", "a2", "a3"]);

  await world.rest("POST", "/v1/queues/letters.fifo/redrive", {});
  await world.runUntilIdle();
  expect(bodiesOf(await queue.receive())).toEqual(["a4", "a1", "a2", "a3"]);
});

test("sequence numbers follow the queue's order, also through a server that does not run its trigger", async () => {
  const queue = await create("numbered.fifo");
  await world.webhookTrigger({ queue: "numbered.fifo", processing: "peek" });
  const elsewhere = new SqsQueue((await sqsUser(world, await world.addProcess("web"))).sqs, "numbered.fifo");
  const sends = [..."0123456789"].map((body, at) => (at % 2 ? elsewhere : queue).send(body, { MessageGroupId: "a" }));

  const sent = (await Promise.all(sends)).map(({ SequenceNumber, MessageId }) => `${SequenceNumber} ${MessageId}`);

  const received = await elsewhere.receive();
  expect(received.map(({ Attributes, MessageId }) => `${Attributes?.SequenceNumber} ${MessageId}`)).toEqual(
    sent.sort(),
  );
});

import type { ListMessageMoveTasksResultEntry, SQS } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { finishJob, numbered, peekBodies } from "../../../../test/recovery.ts";
import { createSqsWorld, type SqsWorld, sqsUser } from "../../../../test/sqs.ts";
import { attributesOf, failure, redrivePolicy } from "../../../../test/sqs-queues.ts";

let world: SqsWorld;
let sqs: SQS;
beforeAll(async () => {
  world = await createSqsWorld();
  sqs = world.sqs;
});
afterAll(() => world[Symbol.asyncDispose]());

async function arnOfNew(name: string, attributes?: Record<string, string>): Promise<string> {
  return (await attributesOf(sqs, await world.user.createQueue(name, attributes))).QueueArn ?? "";
}

/** The queue `name`, whose messages have failed and wait in `name-dead`. Gives that one's ARN. */
async function withDeadLetters(name: string, count: number): Promise<string> {
  const arn = await arnOfNew(`${name}-dead`);
  await world.user.createQueue(name, { RedrivePolicy: redrivePolicy(arn, 1) });
  await world.put(name, ...numbered(count));
  await world.receive(name, { max: count, leaseSeconds: 1 });
  await world.advance(2);
  return arn;
}

async function tasksOf(SourceArn: string, MaxResults?: number): Promise<ListMessageMoveTasksResultEntry[]> {
  return (await sqs.listMessageMoveTasks({ SourceArn, MaxResults })).Results ?? [];
}

test("dead letters go back, and what was sent straight to the queue moves only to a destination", async () => {
  const SourceArn = await withDeadLetters("back", 2);
  const DestinationArn = await arnOfNew("elsewhere");
  await world.put("back-dead", "direct", "in flight");

  await sqs.startMessageMoveTask({ SourceArn });
  await world.receive("back-dead", { max: 1 });
  await world.advance(1);
  await sqs.startMessageMoveTask({ SourceArn, DestinationArn });

  expect((await peekBodies(world, "back")).toSorted()).toEqual(["0", "1"]);
  expect(await peekBodies(world, "elsewhere")).toEqual(["in flight"]);
  expect(await tasksOf(SourceArn)).toEqual([
    {
      ...{ Status: "COMPLETED", SourceArn, DestinationArn, StartedTimestamp: world.clock.now() },
      ...{ ApproximateNumberOfMessagesMoved: 1, ApproximateNumberOfMessagesToMove: 2 },
    },
  ]);
  expect((await tasksOf(SourceArn, 10))[1]).toMatchObject({
    Status: "FAILED",
    FailureReason: "CouldNotDetermineMessageSource",
    ApproximateNumberOfMessagesMoved: 2,
  });
});

test("a FIFO group goes back in its order, with its receives counted afresh", async () => {
  const SourceArn = await arnOfNew("dead.fifo", { FifoQueue: "true" });
  const attributes = { FifoQueue: "true", ContentBasedDeduplication: "true" };
  const QueueUrl = await world.user.createQueue("in.fifo", {
    ...attributes,
    RedrivePolicy: redrivePolicy(SourceArn, 1),
  });
  const receive = () => sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10, MessageSystemAttributeNames: ["All"] });
  for (const MessageBody of numbered(5)) await sqs.sendMessage({ QueueUrl, MessageBody, MessageGroupId: "g" });
  await receive();
  await world.advance(31);
  expect(await world.depth("dead.fifo")).toBe(5);

  await sqs.startMessageMoveTask({ SourceArn });

  expect((await receive()).Messages).toMatchObject(
    numbered(5).map((Body) => ({ Body, Attributes: { MessageGroupId: "g", ApproximateReceiveCount: "1" } })),
  );
});

test("a task keeps its rate, runs alone, and stops when it is cancelled", async () => {
  const SourceArn = await withDeadLetters("slow", 10);
  const start = () => sqs.startMessageMoveTask({ SourceArn, MaxNumberOfMessagesPerSecond: 1 });

  const errors = await Promise.all([failure(start()), failure(start())]);
  const [running] = await tasksOf(SourceArn);
  const cancel = () => sqs.cancelMessageMoveTask({ TaskHandle: running?.TaskHandle });
  const cancelled = await cancel();
  await world.advance(60);

  expect(errors.filter((error) => error.includes("There is already a task running"))).toHaveLength(1);
  expect(running).toMatchObject({ Status: "RUNNING", MaxNumberOfMessagesPerSecond: 1 });
  expect([cancelled.ApproximateNumberOfMessagesMoved, await world.depth("slow")]).toEqual([1, 1]);
  expect((await tasksOf(SourceArn)).map(({ Status, TaskHandle }) => [Status, TaskHandle])).toEqual([
    ["CANCELLED", undefined],
  ]);
  expect(await failure(cancel())).toMatch(/Only active tasks/);

  await sqs.deleteQueue({ QueueUrl: await world.user.createQueue("slow-dead") });
  await world.user.createQueue("slow-dead");
  expect(await tasksOf(SourceArn)).toEqual([]);
  expect(await failure(cancel())).toBe("ResourceNotFoundException: Task does not exist.");
});

test("a task whose destination is deleted fails, and leaves the rest where they are", async () => {
  const SourceArn = await withDeadLetters("orphaned", 3);
  const DestinationArn = await arnOfNew("doomed");
  await sqs.startMessageMoveTask({ SourceArn, DestinationArn, MaxNumberOfMessagesPerSecond: 1 });

  await sqs.deleteQueue({ QueueUrl: await world.user.createQueue("doomed") });
  await finishJob(world, (await world.api.recovery.jobs.query({ queue: "orphaned-dead" })).jobs[0]?.id);

  expect(await tasksOf(SourceArn)).toMatchObject([
    { Status: "FAILED", FailureReason: "AWS.SimpleQueueService.NonExistentQueue" },
  ]);
  expect(await world.depth("orphaned-dead")).toBe(2);
});

test("a task needs a dead-letter queue, a destination of its type, and the right to send there", async () => {
  const SourceArn = await withDeadLetters("strict", 1);
  const plain = await arnOfNew("plain");
  const start = (input: object, client = sqs) => failure(client.startMessageMoveTask({ SourceArn, ...input }));
  const { sqs: limited } = await sqsUser(world, world, [{ queues: "strict-dead", permissions: ["send", "receive"] }]);

  expect(await start({ SourceArn: plain })).toMatch(/must be configured as a Dead Letter Queue/);
  expect(await start({ SourceArn: `${plain}x` })).toMatch(/^ResourceNotFoundException: .*SourceArn/);
  expect(await start({ DestinationArn: `${plain}x` })).toMatch(/^ResourceNotFoundException: .*DestinationArn/);
  expect(await start({ DestinationArn: SourceArn })).toMatch(/cannot be the same/);
  expect(await start({ DestinationArn: await arnOfNew("a.fifo", { FifoQueue: "true" }) })).toMatch(/same type/);
  expect(await start({ MaxNumberOfMessagesPerSecond: 501 })).toMatch(/^InvalidParameterValue/);
  expect(await start({ DestinationArn: plain }, limited)).toMatch(/^AccessDenied/);
  expect(await failure(sqs.cancelMessageMoveTask({ TaskHandle: "made-up" }))).toMatch(/TaskHandle is invalid/);
  await limited.startMessageMoveTask({ SourceArn });
  expect(await tasksOf(SourceArn)).toMatchObject([{ Status: "FAILED", FailureReason: "AccessDenied" }]);
  expect(await world.depth("strict-dead")).toBe(1);
});

import { expect, test } from "vitest";
import { DEAD, finishJob, numbered, peekAll, peekBodies } from "../../../test/recovery.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { isoTime } from "../../platform/clock.ts";
import { advanceJob } from "./run-job.ts";

const from = "2000-01-01T00:00:00Z";

async function consumed(world: World, count: number) {
  await world.queue("orders");
  await world.put("orders", ...numbered(count));
  await world.drain("orders");
}

test("a purge counts first, takes leased and grouped messages and their triggers' work, and is audited", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", processing: "peek", endpoint: { paused: true } });
  await world.put(
    "orders",
    "leased",
    { body: "a", group: "g" },
    { body: "b", group: "g" },
    { body: "c", label: "old" },
  );
  await world.receive("orders", { max: 1 });

  const counted = await world.rest("POST", "/v1/queues/orders/purge", { dryRun: true });
  const some = await world.api.recovery.purge.mutate({ name: "orders", label: "old" });
  const rest = await world.rest("POST", "/v1/queues/orders/purge");
  await world.api.endpoints.patch.mutate({ name: "orders", paused: false });
  await world.runUntilIdle();

  expect(counted.body).toEqual({ count: 4, exact: true, job: null, preview: expect.any(String) });
  expect([some.job, rest.body.job]).toMatchObject([
    { status: "done", done: 1 },
    { status: "done", done: 3 },
  ]);
  expect([await world.depth("orders"), world.receiver.requests.length]).toEqual([0, 0]);
  expect(await peekAll(world, "orders", { state: "purged" })).toHaveLength(4);
  expect(await world.services.prisma.auditEntry.count({ where: { action: "queue.purged" } })).toBe(2);
});

test("a paced purge spares what was put after it began", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", ...numbered(50));

  const { job } = await world.api.recovery.purge.mutate({ name: "orders", perSecond: 20 });
  await world.put("orders", "new");
  await finishJob(world, job?.id);

  expect(job).toMatchObject({ status: "running", total: 50, done: 20 });
  expect(await peekBodies(world, "orders")).toEqual(["new"]);
});

test("a replay sends a time range through today's rules as new messages", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders" });
  await world.put("orders", "before");
  await world.advance(10);
  const range = { from: isoTime(world.clock.now()), to: isoTime(world.clock.now() + 10_000) };
  const [id] = await world.put("orders", { body: "within", label: "l" });
  await world.advance(10);
  await world.put("orders", "after");
  await world.runUntilIdle();
  await world.api.rules.patch.mutate({ name: "orders", action: { type: "webhook", endpoint: "orders", path: "/v2" } });

  const answer = await world.rest("POST", "/v1/queues/orders/replay", range);
  await world.runUntilIdle();

  const [, original, , replayed, ...more] = world.receiver.requests;
  expect(answer.body).toMatchObject({ count: 1, job: { kind: "replay", status: "done", done: 1 } });
  expect([replayed?.path, replayed?.text, more]).toEqual(["/orders/v2", "within", []]);
  expect(replayed?.headers["webhook-id"]).not.toBe(original?.headers["webhook-id"]);
  expect(await peekAll(world, "orders", { state: "retained", label: "l" })).toMatchObject([{ parentId: id }, { id }]);
});

test("a replay goes on after a restart, and rival workers do nothing twice", async () => {
  await using world = await createWorld();
  await consumed(world, 100);
  await world.webhookTrigger({ queue: "orders" });

  const { job } = await world.api.recovery.replay.mutate({ name: "orders", from, perSecond: 20 });
  const key = { tenantId: world.scope.tenantId, id: job?.id ?? "" };
  await world.restart();
  await world.addProcess();
  world.clock.advance(1000);
  await Promise.all([...world.servers, ...world.servers].map(({ services }) => advanceJob(services, key, 5)));
  await finishJob(world, key.id);

  expect(world.receiver.bodies.toSorted()).toEqual(numbered(100).toSorted());
  expect((await world.rest("GET", "/v1/jobs")).body.jobs).toMatchObject([{ status: "done", done: 100, total: 100 }]);
});

test("of 25 jobs that are asked for at once, 20 start, and the others leave nothing behind", async () => {
  await using world = await createWorld();
  await consumed(world, 10);

  const replay = () => world.api.recovery.replay.mutate({ name: "orders", from, perSecond: 1 });
  const answers = await Promise.allSettled(Array.from({ length: 25 }, replay));

  expect(answers.filter(({ status }) => status === "fulfilled")).toHaveLength(20);
  const { rows } = await world.services.pool.query("select json_object_keys(data->'slots') from queue_state");
  expect(rows).toHaveLength(20);
});

test("a cancelled job does no more, and only those who could start it can cancel it", async () => {
  await using world = await createWorld();
  await consumed(world, 100);
  const { job } = await world.api.recovery.replay.mutate({ name: "orders", from, perSecond: 10 });
  const id = job?.id ?? "";
  const viewer = await world.withToken([{ queues: "orders", permissions: ["peek"] }]);
  const outsider = await world.withToken([{ queues: "other", permissions: ["peek", "send"] }]);

  expect((await viewer.rest("POST", "/v1/queues/orders/replay", { from })).status).toBe(403);
  expect((await viewer.rest("POST", `/v1/jobs/${id}/cancel`)).status).toBe(403);
  expect((await outsider.rest("GET", `/v1/jobs/${id}`)).status).toBe(404);
  expect((await outsider.rest("GET", "/v1/jobs")).body.jobs).toEqual([]);
  const cancelled = await world.api.recovery.cancel.mutate({ id });
  await world.advance(60);
  await advanceJob(world.services, { tenantId: world.scope.tenantId, id }, 5);

  expect(cancelled).toMatchObject({ status: "cancelled", done: 10 });
  expect(await world.depth("orders")).toBe(10);
});

test("a redrive by filter waits for room in a full queue, and loses nothing", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", ...numbered(6).map((body) => ({ body, ttlSeconds: 1 })));
  await world.advance(2);
  await world.queue("orders", { maxDepth: 3 });

  const { job } = await world.api.recovery.redriveQueue.mutate({ name: DEAD, origin: "orders", filter: "json < 5" });
  const first = await world.drain("orders");
  await finishJob(world, job?.id);

  expect(job).toMatchObject({ status: "running", total: 5, done: 3, note: expect.stringContaining("is full") });
  expect([...first, ...(await world.drain("orders"))].map(({ body }) => body)).toEqual(numbered(5));
  expect(await peekBodies(world, DEAD)).toEqual(["5"]);
});

test("a token that may only manage a queue follows and cancels its purge, which is hidden from others", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", ...numbered(50));
  const manager = await world.withToken([{ queues: "orders", permissions: ["manage"] }]);
  const sender = await world.withToken([{ queues: "orders", permissions: ["send"] }]);

  const { job } = await manager.api.recovery.purge.mutate({ name: "orders", perSecond: 10 });
  const path = `/v1/jobs/${job?.id}`;

  expect((await manager.rest("GET", path)).body).toMatchObject({ status: "running", total: 50 });
  expect((await sender.rest("GET", path)).status).toBe(404);
  expect((await sender.rest("POST", `${path}/cancel`)).status).toBe(404);
  expect((await manager.rest("POST", `${path}/cancel`)).body).toMatchObject({ status: "cancelled" });
});

test("a job that waited for room goes back to saying why it skipped a message", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", ...numbered(4).map((body) => ({ body, ttlSeconds: 1 })));
  await world.advance(2);
  await world.queue("orders", { maxDepth: 2 });
  await world.receive(DEAD, { max: 1, leaseSeconds: 600 });

  const { job } = await world.api.recovery.redriveQueue.mutate({ name: DEAD });
  await world.drain("orders");
  await finishJob(world, job?.id);

  expect(job).toMatchObject({ status: "running", done: 2, skipped: 1, note: expect.stringContaining("is full") });
  expect(await world.api.recovery.job.query({ id: job?.id ?? "" })).toMatchObject({
    status: "done",
    done: 3,
    note: "A reader has the dead letter.",
  });
});

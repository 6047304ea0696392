import { afterAll, beforeAll, expect, test } from "vitest";
import { DEAD, numbered, peekBodies } from "../../../test/recovery.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

const ONE_ATTEMPT = { retry: { delaysSeconds: [] } };

async function groupsFrom(origin: string) {
  return (await world.api.browsing.deadLetters.query({})).groups.filter((group) => group.origin === origin);
}

async function fail(queue: string, status: number, ...bodies: string[]): Promise<void> {
  world.receiver.answer(...bodies.map(() => status));
  await world.put(queue, ...bodies);
  await world.runUntilIdle();
}

test("each status, rule and endpoint has a row, whose redrive takes just its messages", async () => {
  await world.webhookTrigger({ queue: "orders", conditions: ["json < 100"], endpoint: ONE_ATTEMPT });
  await world.webhookTrigger({ queue: "orders", name: "big", conditions: ["json >= 100"], endpoint: ONE_ATTEMPT });
  await fail("orders", 500, "1", "2", "3");
  await fail("orders", 422, "4", "5");
  await fail("orders", 422, "100");

  const groups = await groupsFrom("orders");

  expect(groups).toMatchObject([
    { count: 3, detail: expect.stringContaining("500"), failures: [{ rule: "orders", endpoint: "orders" }] },
    { count: 2, detail: expect.stringContaining("422"), failures: [{ rule: "orders", endpoint: "orders" }] },
    { count: 1, detail: expect.stringContaining("422"), failures: [{ rule: "big", endpoint: "big" }] },
  ]);
  world.receiver.answer(200, 200);
  const { job } = await world.api.recovery.redriveQueue.mutate({ name: DEAD, cause: groups[1]?.cause });
  await world.runUntilIdle();
  expect(job?.done).toBe(2);
  expect(world.receiver.bodies.slice(-2).sort()).toEqual(["4", "5"]);
  await world.api.recovery.purge.mutate({ name: DEAD, cause: groups[0]?.cause });
  expect(await peekBodies(world, DEAD, { origin: "orders" })).toEqual(["100"]);
});

test("a rule's error is one cause, whatever it quotes of each message", async () => {
  await world.webhookTrigger({ queue: "errors", conditions: ["int(json.total) > 1"] });
  await world.put("errors", '{"total": "one"}', '{"total": "two"}');
  await world.runUntilIdle();
  expect(await groupsFrom("errors")).toMatchObject([{ reason: "ruleError", count: 2, failures: [{ rule: "errors" }] }]);
});

test("dead letters stay listed when their queue is gone, and go to another for whoever may send there", async () => {
  await world.queue("gone.bad");
  await world.queue("heir");
  await world.queue("gone", { backoutThreshold: 1, backoutQueue: "gone.bad" });
  const [first = ""] = await world.put("gone", "a", "b");
  const receipts = (await world.receive("gone")).map(({ receipt }) => receipt);
  await world.api.readers.release.mutate({ name: "gone", receipts });
  await world.api.queues.delete.mutate({ name: "gone", force: true });

  const [group] = await groupsFrom("gone");

  expect(group).toMatchObject({ queue: "gone.bad", count: 2, originDeleted: true });
  expect((await world.rest("GET", "/v1/status/queue/gone.bad")).body).toMatchObject({ state: "deadLetters" });
  await expect(world.api.recovery.redrive.mutate({ id: first })).rejects.toThrow("redrive to another queue");
  const narrow = await world.withToken([
    { queues: "gone.bad", permissions: ["receive", "peek"] },
    { queues: "heir", permissions: ["send"] },
  ]);
  const job = { cause: group?.cause, origin: "gone" };
  for (const [path, body] of [
    [`/v1/messages/${first}/redrive`, {}],
    ["/v1/messages/redrive", { ids: [first] }],
    ["/v1/queues/gone.bad/redrive", job],
  ] as const)
    expect((await narrow.rest("POST", path, { ...body, target: "orders" })).status).toBe(403);
  await expect(world.api.recovery.redriveQueue.mutate({ name: "gone.bad", target: "hair" })).rejects.toThrow('"heir"');
  await narrow.api.recovery.redrive.mutate({ id: first, target: "heir" });
  await narrow.api.recovery.redriveQueue.mutate({ name: "gone.bad", ...job, target: "heir" });
  expect(await peekBodies(world, "heir")).toEqual(["a", "b"]);
});

test("a peek trigger's dead letter outlives its queue, and one whose queue is made again goes back", async () => {
  await world.queue("spare");
  await world.webhookTrigger({ queue: "remade", processing: "peek", endpoint: ONE_ATTEMPT });
  await fail("remade", 500, "copy");
  await world.drain("remade");
  await world.api.triggers.delete.mutate({ name: "remade" });
  await world.put("remade", { body: "expired", ttlSeconds: 1 });
  await world.advance(2);
  await world.api.queues.delete.mutate({ name: "remade", force: true });
  await world.queue("remade");

  expect((await groupsFrom("remade")).map(({ originDeleted }) => originDeleted)).toEqual([false, false]);
  await world.api.recovery.redriveQueue.mutate({ name: DEAD, origin: "remade", reason: "expired" });
  await world.api.recovery.redriveQueue.mutate({ name: DEAD, origin: "remade", target: "spare" });
  expect([await peekBodies(world, "remade"), await peekBodies(world, "spare")]).toEqual([["expired"], ["copy"]]);
});

test("the answer says when older dead letters are left out, and a deeper count has them", async () => {
  const tenant = await world.addTenant("deep");
  await tenant.queue("old");
  await tenant.queue("new");
  await tenant.put("old", { body: "x", ttlSeconds: 1 });
  await world.advance(2);
  await tenant.put("new", ...numbered(10).map((body) => ({ body, ttlSeconds: 1 })));
  await world.advance(2);

  const count = (newest: number) => tenant.api.browsing.deadLetters.query({ newest });
  expect(await count(10)).toMatchObject({ complete: false, depth: 11, groups: [{ origin: "new", count: 10 }] });
  expect(await count(11)).toMatchObject({ complete: true, groups: [{ count: 10 }, { origin: "old", count: 1 }] });
});

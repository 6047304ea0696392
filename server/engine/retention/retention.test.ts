import { expect, test } from "vitest";
import { numbered } from "../../../test/recovery.ts";
import { createWorld, type World } from "../../../test/world.ts";

/** How many messages and events are left after that time. */
async function leftAfter(world: World, seconds: number) {
  await world.advance(seconds);
  const { prisma } = world.services;
  return { messages: await prisma.message.count(), events: await prisma.event.count() };
}

test("consumed messages go after their retention, also from a deleted queue, and their bytes and keys are freed", async () => {
  await using world = await createWorld();
  await world.queue("orders", { retentionSeconds: 100 });
  for (const batch of numbered(3))
    await world.put("orders", ...numbered(1000).map((n) => ({ body: "four", idempotencyKey: `${batch} ${n}` })));
  await world.drain("orders");
  await world.api.queues.delete.mutate({ name: "orders" });
  const { prisma } = world.services;

  expect(await leftAfter(world, 99)).toMatchObject({ messages: 3000 });
  expect(await leftAfter(world, 60)).toEqual({ messages: 0, events: 0 });
  expect(await prisma.tenant.findFirst()).toMatchObject({ freedBytes: 12_000n });
  expect(await prisma.idempotencyKey.count()).toBe(3000);
  await leftAfter(world, 86_400);
  expect(await prisma.idempotencyKey.count()).toBe(0);
});

test("an old message keeps its whole history while it waits in another queue, and for that queue's retention", async () => {
  await using world = await createWorld();
  await world.queue("orders", { retentionSeconds: 100 });
  await world.queue("audit", { retentionSeconds: 1000 });
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["audit"] } });
  await world.api.triggers.put.mutate({ name: "copy", queue: "orders", rules: ["copy"] });
  await world.put("orders", "waits");
  const whole = await leftAfter(world, 0);

  expect(await leftAfter(world, 30 * 86_400)).toEqual(whole);
  await world.put("orders", "leaves");
  await world.runUntilIdle();
  expect(await world.drain("audit")).toMatchObject([{ body: "waits" }, { body: "leaves" }]);
  expect(await leftAfter(world, 999)).toMatchObject({ messages: 2 });
  expect(await leftAfter(world, 60)).toEqual({ messages: 0, events: 0 });
});

test("a message that a reader consumed stays for as long as a peek trigger needs it", async () => {
  await using world = await createWorld();
  await world.queue("orders", { retentionSeconds: 0 });
  await world.webhookTrigger({ queue: "orders", processing: "peek", endpoint: { paused: true } });
  await world.put("orders", "one");
  await world.drain("orders");

  expect(await leftAfter(world, 3600)).toMatchObject({ messages: 1 });
  expect(await leftAfter(world, 3600)).toMatchObject({ messages: 1 });
  await world.api.endpoints.patch.mutate({ name: "orders", paused: false });

  expect(await leftAfter(world, 3600)).toEqual({ messages: 0, events: 0 });
  expect(world.receiver.bodies).toEqual(["one"]);
  expect(await world.services.prisma.retentionHold.count()).toBe(0);
});

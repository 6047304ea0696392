import { expect, test } from "vitest";
import { addManagers, addSender, link, putOn } from "../../../test/links.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { loadMessages } from "../../engine/messages/load-messages.ts";
import { receiveBatch } from "./receive-batch.ts";

async function twoManagers() {
  const world = await createWorld();
  await addManagers(world, { HQ: null });
  await world.queue("orders", { manager: "HQ" });
  return world;
}

const stateOf = async (world: World, name = "main.HQ") => (await world.api.channels.get.query({ name })).state;
const arrived = async (world: World) => (await world.drain("orders", "HQ")).map(({ body }) => body);

test("a put starts the inactive channel, which goes inactive when idle, and starts again", async () => {
  await using world = await twoManagers();
  await link(world, "main", "HQ", { disconnectInterval: 30 });
  await world.runUntilIdle();
  expect(await stateOf(world)).toBe("inactive");

  const [id] = await world.put("orders@HQ", "one", "two");
  await world.advance(29);
  expect(await stateOf(world)).toBe("running");
  await world.advance(1);
  expect(await stateOf(world)).toBe("inactive");
  await world.put("orders@HQ", "three");
  await world.runUntilIdle();

  expect(await stateOf(world)).toBe("running");
  expect(await world.drain("orders", "HQ")).toMatchObject([
    { id, body: "one", source: "main", hops: 1 },
    { body: "two" },
    { body: "three" },
  ]);
  expect(await world.depth("SYSTEM.CHANNEL.INITQ")).toBe(0);
});

test("no put is stranded by the channel going inactive at the same moment", async () => {
  await using world = await twoManagers();
  await link(world, "main", "HQ", { disconnectInterval: 1 });
  const other = await world.addProcess();

  for (let round = 0; round < 8; round++) {
    const put = (round % 2 ? world : other).put("orders@HQ", `${round}`);
    if (round % 4 < 2) await world.depth("HQ");
    world.clock.advance(1000);
    await put;
    expect(await world.receive("orders", { manager: "HQ", waitSeconds: 20 })).toMatchObject([{ body: `${round}` }]);
  }
});

test("the trigger event that started a channel is on the timeline, with its trigger message", async () => {
  await using world = await twoManagers();
  await link(world, "main", "HQ");

  const id = await putOn(world, "main", "orders@HQ");
  await world.runUntilIdle();

  const { events, related } = await world.api.tracing.timeline.query({ id });
  const own = events.filter(({ messageId }) => messageId === id);
  expect(own.map(({ type }) => type)).toEqual(["arrived", "triggerEvent", "transferred", "arrived"]);
  expect(related).toMatchObject([{ class: "trigger", relation: "triggerEvent" }]);
});

test("a stopped channel stays stopped, and the timeline says what its messages wait for", async () => {
  await using world = await twoManagers();
  const sender = await link(world, "main", "HQ");
  await world.api.channels.stop.mutate(sender);

  const id = await putOn(world, "main", "orders@HQ");
  await world.advance(120);
  expect(await stateOf(world)).toBe("stopped");
  expect((await world.api.tracing.timeline.query({ id })).waiting).toMatchObject([
    { cause: "channel", channel: "main.HQ", summary: expect.stringContaining("stopped") },
  ]);

  await world.api.channels.start.mutate(sender);
  await world.runUntilIdle();
  expect(await arrived(world)).toEqual(["hello"]);
});

test.each([
  ["trigger data", { data: "THIRD", process: "names" }, "THIRD"],
  ["process's user data", { process: "names" }, "SECOND"],
  ["transmission queue", {}, "main.HQ"],
])("the channel to start is found by the %s", async (_way, triggering, expected) => {
  await using world = await twoManagers();
  await link(world, "main", "HQ");
  for (const name of ["SECOND", "THIRD"]) {
    await world.api.channels.put.mutate({ name, type: "sender", transmissionQueue: "HQ" });
    await world.api.channels.put.mutate({ name, manager: "HQ", type: "receiver" });
  }
  await world.api.processes.put.mutate({ name: "names", userData: "SECOND" });
  await world.queue("HQ", { type: "transmission", triggering });

  await world.put("orders@HQ", "one");
  await world.runUntilIdle();

  const { channels } = await world.api.channels.list.query({ manager: "main" });
  expect(channels.filter(({ state }) => state === "running").map(({ name }) => name)).toEqual([expected]);
  expect(await arrived(world)).toEqual(["one"]);
});

test("an unpaired sender uses no retries, and pairs itself when its receiver is defined", async () => {
  await using world = await twoManagers();
  const sender = await addSender(world, "main", "HQ", { shortRetries: 1, longRetries: 0 });
  await world.put("orders@HQ", "one");
  await world.advance(600);
  expect(await world.api.channels.get.query(sender)).toMatchObject({
    state: "unpaired",
    shortRetriesLeft: 1,
    depth: 1,
  });

  await world.api.channels.put.mutate({ name: sender.name, manager: "HQ", type: "receiver" });
  await world.runUntilIdle();

  expect(await arrived(world)).toEqual(["one"]);
  expect(await world.api.channels.ping.mutate(sender)).toMatchObject({ reachable: true, remoteManager: "HQ" });
});

test("after a stop, a start, a rest and a trigger, a failing channel has all its retries, and then stops", async () => {
  await using world = await twoManagers();
  const retries = { shortRetries: 2, shortRetryInterval: 5, longRetries: 1, longRetryInterval: 100 };
  const sender = await link(world, "main", "HQ", { ...retries, disconnectInterval: 10 });
  await world.api.channels.stop.mutate(sender);
  await world.api.channels.start.mutate(sender);
  await world.advance(10);
  expect(await stateOf(world)).toBe("inactive");
  await world.api.channels.stop.mutate({ ...sender, manager: "HQ" });

  await world.put("orders@HQ", "one");
  for (const seconds of [5, 5, 99]) {
    await world.advance(seconds);
    expect(await stateOf(world)).toBe("retrying");
  }
  await world.advance(1);

  expect(await world.api.channels.get.query(sender)).toMatchObject({
    state: "stopped",
    gaveUp: true,
    lastError: 'The receiver "main.HQ" on "HQ" is stopped.',
    depth: 1,
  });
});

test("a full queue is waited for, and then its messages are dead-lettered at the receiver", async () => {
  await using world = await twoManagers();
  await world.queue("orders", { manager: "HQ", maxDepth: 1 });
  await link(world, "main", "HQ", { shortRetries: 0, longRetries: 0, batchSize: 2 });

  await world.put("orders@HQ", "one", "two", "three", "four");
  await world.put("nowhere@HQ", "lost");
  await world.advance(30);
  expect(await arrived(world)).toEqual(["one"]);
  await world.advance(1);
  await world.advance(59);
  expect(await world.depth("SYSTEM.DEAD.LETTER", "HQ")).toBe(0);
  await world.advance(1);

  expect(await arrived(world)).toEqual(["two"]);
  expect(await world.drain("SYSTEM.DEAD.LETTER", "HQ")).toMatchObject([
    { body: "three", deadLetter: { reason: "undeliverable", detail: expect.stringContaining("is full") } },
    { body: "four" },
    { body: "lost", deadLetter: { detail: expect.stringContaining('no queue "nowhere"') } },
  ]);
});

test("a wait for a full queue that its sender broke off long ago begins anew", async () => {
  await using world = await twoManagers();
  await world.queue("orders", { manager: "HQ", maxDepth: 0 });
  const sender = await link(world, "main", "HQ");
  await world.put("orders@HQ", "one");
  await world.advance(30);
  await world.api.channels.stop.mutate(sender);
  await world.advance(3600);

  await world.api.channels.start.mutate(sender);
  await world.advance(30);

  expect(await world.depth("SYSTEM.DEAD.LETTER", "HQ")).toBe(0);
});

test("priority decides what crosses first, but never within a group", async () => {
  await using world = await twoManagers();
  await world.queue("orders", { manager: "HQ", order: "fifo" });
  const sender = await link(world, "main", "HQ", { batchSize: 4 });
  await world.api.channels.stop.mutate(sender);
  await world.put("orders@HQ", "low", { body: "high", priority: 9 });
  await world.api.channels.start.mutate(sender);
  await world.runUntilIdle();
  expect(await arrived(world)).toEqual(["high", "low"]);

  const members = Array.from({ length: 10 }, (_, priority) => ({ body: `${priority}`, group: "g", priority }));
  await world.put("orders@HQ", ...members);
  await world.runUntilIdle();

  expect(await arrived(world)).toEqual(members.map(({ body }) => body));
});

test("a manager is deleted only when nothing but its system queues is left", async () => {
  await using world = await twoManagers();

  expect((await world.rest("DELETE", "/v1/managers/HQ")).body.detail).toContain('still has the queue "orders"');
  expect((await world.rest("DELETE", "/v1/managers/main")).status).toBe(409);
  await world.rest("DELETE", "/v1/queues/orders?manager=HQ");
  expect((await world.rest("DELETE", "/v1/managers/HQ")).status).toBe(200);
  expect((await world.api.managers.list.query({})).managers).toMatchObject([{ name: "main" }]);
});

test("a message that is erased while its batch is on the way does not arrive, and the rest do", async () => {
  await using world = await twoManagers();
  await world.api.channels.stop.mutate(await link(world, "main", "HQ"));
  const ids = await world.put("orders@HQ", "private", "public");
  const { services } = world;
  const { id: tenantId } = await services.prisma.tenant.findFirstOrThrow();
  const receiver = (await services.catalogs.fresh(tenantId)).get("channel", { name: "main.HQ", manager: "HQ" });
  const keys = ids.map((id) => ({ tenantId, messageId: id.slice("msg_".length) }));
  const destination = { name: "orders", manager: "HQ" };
  const messages = await loadMessages(services.pool, keys);
  const parcels = messages.map((message, index) => ({ number: index + 1, message, destination, hops: 0 }));

  await world.rest("POST", "/v1/messages/erase", { id: ids[0] });
  const receipt = await receiveBatch(services, receiver, { stream: "on_its_way", fromManager: "main", parcels });

  expect(receipt.last).toBe(2);
  expect(await arrived(world)).toEqual(["public"]);
});

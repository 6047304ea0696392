import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

const DEAD = "SYSTEM.DEAD.LETTER";
const bodies = (messages) => messages.map(({ body }) => body);
const calls = (world) => world.receiver.requests.map(({ path, text }) => `${path} ${text}`);
const once = { retry: { delaysSeconds: [10] } };

test("a peek trigger leaves the message, and acts on it once across restarts and changes of rule", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", processing: "peek" });
  await world.put("q", "x");
  await world.runUntilIdle();

  await world.restart();
  await world.api.rules.patch.mutate({ name: "q", description: "edited" });
  await world.api.triggers.patch.mutate({ name: "q", enabled: false });
  await world.api.triggers.patch.mutate({ name: "q", enabled: true });
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["x"]);
  expect(bodies(await world.drain("q"))).toEqual(["x"]);
});

test("a peek trigger acts even if a reader takes the message first", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", processing: "peek" });
  await world.restart("web");
  await world.put("q", "x");

  expect(bodies(await world.drain("q"))).toEqual(["x"]);
  await world.restart();
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["x"]);
});

test("when a peek trigger's retries run out, a copy is dead-lettered and the message stays", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", processing: "peek", endpoint: once });
  world.receiver.answer(400, 400);

  const [id] = await world.put("q", "x");
  await world.advance(11);

  expect(await world.drain(DEAD)).toMatchObject([{ id, deadLetter: { reason: "retriesExhausted" } }]);
  expect(await world.drain("q")).toMatchObject([{ id }]);
});

test("an unmatched message stays for readers and holds up nothing, unless the trigger discards or dead-letters it", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", conditions: ['text == "wanted"'], serialized: true, endpoint: once });
  world.receiver.answer(500);
  await world.put("q", { body: "kept", group: "g" }, { body: "wanted", group: "g" });
  await world.runUntilIdle();

  expect(await world.api.queues.get.query({ name: "q" })).toMatchObject({ depth: 2, unmatched: 1 });
  expect(bodies(await world.drain("q"))).toEqual(["kept"]);
  await world.advance(11);
  for (const unmatched of ["discard", "deadLetter"]) {
    await world.api.triggers.patch.mutate({ name: "q", unmatched });
    await world.put("q", unmatched);
    await world.runUntilIdle();
  }

  expect(await world.depth("q")).toBe(0);
  expect(await world.drain(DEAD)).toMatchObject([{ body: "deadLetter", deadLetter: { reason: "unmatched" } }]);
});

async function transactional(world, settings) {
  await world.queue("out");
  await world.queue("q", settings);
  await world.webhookTrigger({ name: "first", queue: "q", enabled: false, endpoint: once });
  await world.webhookTrigger({ name: "second", queue: "q", enabled: false, endpoint: once });
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["out"] } });
  await world.api.triggers.put.mutate({
    name: "t",
    queue: "q",
    processing: "transactional",
    rules: ["copy", "first", "second"],
  });
}

test("a transaction that fails commits none of its forwards, stays at the head, and runs all its rules again", async () => {
  await using world = await createWorld();
  await transactional(world);
  world.receiver.answer(200, 500);

  await world.put("q", "a", "b");
  await world.advance(9);
  expect(calls(world)).toEqual(["/first a", "/second a"]);
  expect(await world.depth("out")).toBe(0);
  await world.advance(2);

  expect(calls(world).slice(2)).toEqual(["/first a", "/second a", "/first b", "/second b"]);
  expect(world.receiver.requests[2].headers).toMatchObject({
    "signalbox-backout-count": "1",
    "webhook-id": world.receiver.requests[0].headers["webhook-id"],
  });
  expect(bodies(await world.drain("out"))).toEqual(["a", "b"]);
});

test("a transaction that keeps failing is backed out at the threshold, and the next message runs", async () => {
  await using world = await createWorld();
  await transactional(world, { backoutThreshold: 3 });
  world.receiver.respond = ({ text }) => (text === "bad" ? 400 : 200);

  await world.put("q", "bad", "good");
  await world.advance(11);
  await world.advance(11);

  expect(world.receiver.bodies).toEqual(["bad", "bad", "bad", "good", "good"]);
  expect(await world.drain(DEAD)).toMatchObject([{ body: "bad", backoutCount: 3, deadLetter: { reason: "backout" } }]);
  expect(bodies(await world.drain("out"))).toEqual(["good"]);
});

test("a serialized trigger finishes the message that it began, across a restart, before a higher priority", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", serialized: true, endpoint: once });
  world.receiver.answer(500);
  await world.put("q", { body: "low", priority: 1 }, { body: "lower", priority: 0 });
  await world.runUntilIdle();

  await world.put("q", { body: "high", priority: 9 });
  await world.runUntilIdle();
  await world.restart();
  await world.advance(11);

  expect(world.receiver.bodies).toEqual(["low", "low", "high", "lower"]);
});

test("a higher priority that arrives during a serialized call goes next", async () => {
  await using world = await createWorld();
  const other = await world.addProcess("web");
  await world.webhookTrigger({ queue: "q", serialized: true });
  world.receiver.answer("hold");
  await world.put("q", ...Array.from({ length: 200 }, (_, n) => `${n}`));
  const held = await world.receiver.received(1);

  await other.put("q", { body: "urgent", priority: 9 });
  held.response.end();
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["0", "urgent", ...Array.from({ length: 199 }, (_, n) => `${n + 1}`)]);
});

test("triggers run in order of creation, one serialized trigger serializes all, and removal waits for each", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ name: "z", queue: "q", endpoint: once });
  await world.webhookTrigger({ name: "a", queue: "q", serialized: true, processing: "peek", endpoint: once });
  world.receiver.answer(200, 500);

  await world.put("q", "1", "2");
  await world.runUntilIdle();
  expect(await world.depth("q")).toBe(2);
  await world.advance(11);

  expect(calls(world)).toEqual(["/z 1", "/a 1", "/a 1", "/z 2", "/a 2"]);
  expect(await world.api.triggers.get.query({ name: "z" })).toMatchObject({ serialized: false, serializedBy: "a" });
});

test("without serializing, messages run side by side, and a failing one holds up only its own group", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", endpoint: { retry: { delaysSeconds: [10, 10] } } });
  world.receiver.answer("hold", "hold", "hold");
  await world.put("q", ...["a1", "a2", "b1", "b2", "c1", "c2"].map((body) => ({ body, group: body[0] })));

  await world.receiver.received(3);
  for (const { text, response } of world.receiver.requests) response.writeHead(text === "a1" ? 400 : 200).end();
  await world.runUntilIdle();
  expect(world.receiver.bodies.toSorted()).toEqual(["a1", "b1", "b2", "c1", "c2"]);
  await world.advance(11);

  expect(world.receiver.bodies.slice(5)).toEqual(["a1", "a2"]);
});

test("of many messages at once none is skipped and none runs twice", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q" });
  const batches = Array.from({ length: 10 }, (_, batch) =>
    Array.from({ length: 500 }, (_, n) => ({ body: `${batch}.${n}`, priority: n % 10 })),
  );

  await Promise.all(batches.map((batch) => world.put("q", ...batch)));
  await world.runUntilIdle();

  expect(world.receiver.bodies.toSorted()).toEqual(bodies(batches.flat()).sort());
});

test("a trigger takes up waiting messages, in order, when it is created, enabled or given other rules", async () => {
  await using world = await createWorld();
  await world.queue("q");
  const waiting = Array.from({ length: 2500 }, (_, n) => `${n}`);
  for (let from = 0; from < waiting.length; from += 500) await world.put("q", ...waiting.slice(from, from + 500));

  await world.webhookTrigger({ queue: "q", conditions: ["int(text) % 500 == 0"], serialized: true });
  await world.runUntilIdle();
  expect(world.receiver.bodies).toEqual(["0", "500", "1000", "1500", "2000"]);
  await world.api.triggers.patch.mutate({ name: "q", enabled: false, serialized: false });
  await world.put("q", "5000");
  await world.api.triggers.patch.mutate({ name: "q", enabled: true });
  await world.runUntilIdle();
  await world.api.rules.patch.mutate({ name: "q", conditions: ['text == "7"'] });
  await world.runUntilIdle();

  expect(world.receiver.bodies.slice(5)).toEqual(["5000", "7"]);
  expect(bodies(await world.drain("q"))).toEqual(waiting.filter((body) => body % 500 !== 0 && body !== "7"));
});

test("disabling a trigger gives its waiting messages to readers", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", endpoint: { paused: true } });
  await world.put("q", { body: "a", group: "g" }, { body: "b", group: "g" });
  await world.runUntilIdle();
  expect(await world.receive("q")).toEqual([]);

  await world.api.triggers.patch.mutate({ name: "q", enabled: false });
  await world.put("q", { body: "c", group: "g" });
  await world.runUntilIdle();

  expect(bodies(await world.drain("q"))).toEqual(["a", "b", "c"]);
});

test("a trigger needs its queue to exist, outlives it, and resumes when it is made again", async () => {
  await using world = await createWorld();
  await expect(world.api.triggers.put.mutate({ name: "t", queue: "q" })).rejects.toThrow('There is no queue "q"');
  await world.webhookTrigger({ queue: "q" });

  await world.api.queues.delete.mutate({ name: "q" });
  expect(await world.api.triggers.get.query({ name: "q" })).toMatchObject({ status: "waiting" });
  await world.queue("q");
  await world.put("q", "x");

  expect((await world.receiver.received(1)).text).toBe("x");
});

test("creating a trigger needs peek, and receive if it removes messages, and the trigger outlives its creator", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", enabled: false });
  const blind = await world.withToken([{ queues: "q", permissions: ["manage"] }]);
  const peeker = await world.withToken([{ queues: "q", permissions: ["manage", "peek"] }]);
  const trigger = { name: "t", queue: "q", rules: ["q"] };

  await expect(blind.api.triggers.put.mutate({ ...trigger, processing: "peek" })).rejects.toThrow('"peek" permission');
  for (const processing of ["retrieve", "transactional"]) {
    await expect(peeker.api.triggers.put.mutate({ ...trigger, processing })).rejects.toThrow('"receive" permission');
  }
  await peeker.api.triggers.put.mutate({ ...trigger, processing: "peek" });
  await world.services.prisma.token.deleteMany({ where: { lastFour: peeker.token.slice(-4) } });
  await world.put("q", "x");

  expect((await world.receiver.received(1)).text).toBe("x");
});

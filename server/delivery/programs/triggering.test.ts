import { expect, test } from "vitest";
import { fired, openInitiationQueue, triggeredQueue } from "../../../test/stand-in-monitor.ts";
import { createWorld } from "../../../test/world.ts";

async function monitoredWorld(
  ...queue: [Parameters<typeof triggeredQueue>[1]?, Parameters<typeof triggeredQueue>[2]?]
) {
  const world = await createWorld();
  await triggeredQueue(world, ...queue);
  await openInitiationQueue(world);
  return world;
}

const several = (count: number) => Array.from({ length: count }, (_, n) => `${n}`);

test("a trigger message names the queue and the process, and carries no application message", async () => {
  await using world = await monitoredWorld({ data: "night" });
  await world.api.processes.patch.mutate({ name: "work", userData: "mine", environmentData: "here" });

  const [id] = await world.put("jobs", "secret", "another");
  const [message, ...more] = await world.drain("init");

  expect(more).toEqual([]);
  expect(message).toMatchObject({ class: "trigger", parentId: id, command: { program: "worker" } });
  expect(JSON.parse(message?.body ?? "")).toEqual({
    ...{ manager: "main", queue: "jobs", process: "work", type: "first", count: 1 },
    ...{ triggerData: "night", userData: "mine", environmentData: "here" },
  });
  expect(await world.depth("jobs")).toBe(2);
});

test.each([
  ["first", [0]],
  ["every", [0, 1, 2, 3, 4]],
  ["depth", [2]],
  ["none", []],
] as const)("a batch counts as its messages put one by one, for %s", async (type, firing) => {
  await using world = await monitoredWorld({ type, depth: 3 });

  const ids = await world.put("jobs", ...several(5));

  expect((await world.drain("init")).map(({ parentId }) => parentId)).toEqual(firing.map((index) => ids[index]));
});

test("only messages at or above minPriority count, and a delayed one only once it is due", async () => {
  await using world = await monitoredWorld({ minPriority: 5 });

  await world.put("jobs", { body: "low", priority: 4 }, { body: "late", priority: 5, delaySeconds: 10 });
  await world.advance(9);
  expect(await fired(world)).toBe(0);
  await world.advance(1);

  expect(await fired(world)).toBe(1);
});

test("a lease keeps the queue open, and it fires 5 seconds after the last reader has left", async () => {
  await using world = await monitoredWorld();
  await world.put("jobs", "one");
  await fired(world);
  const leased = await world.receive("jobs", { leaseSeconds: 600 });

  await world.put("jobs", "two");
  await world.advance(300);
  await world.ack("jobs", ...leased);
  await world.advance(4.9);
  expect(await fired(world)).toBe(0);
  await world.advance(0.1);

  expect(await fired(world)).toBe(1);
});

test("a receive that waits keeps the queue open", async () => {
  await using world = await monitoredWorld();
  const waiting = world.receive("jobs", { waitSeconds: 60 });
  const status = () => world.api.triggering.status.query({ name: "jobs" });
  await expect.poll(async () => (await status()).conditions[2]?.met, { timeout: 60_000 }).toBe(false);

  await world.advance(30);
  await world.put("jobs", "one");

  expect(await waiting).toHaveLength(1);
  expect(await fired(world)).toBe(0);
});

test("`every` fires while the queue is open, and not again for a message that is given back", async () => {
  await using world = await monitoredWorld({ type: "every" });
  await world.put("jobs", "one");
  await world.receive("jobs", { leaseSeconds: 10 });

  await world.put("jobs", "two");
  await world.advance(10);
  await world.advance(600);

  expect(await fired(world)).toBe(2);
});

test("a retrieving trigger keeps the queue open until it is disabled", async () => {
  await using world = await monitoredWorld();
  await world.webhookTrigger({ queue: "jobs", conditions: ["label == 'never'"] });
  await world.put("jobs", "one");
  await world.advance(600);
  expect(await fired(world)).toBe(0);

  await world.api.triggers.patch.mutate({ name: "jobs", enabled: false });
  await world.runUntilIdle();

  expect(await fired(world)).toBe(1);
});

test.each(["first", "every", "depth"] as const)(
  "%s waits for a monitor, and fires once for each that opens",
  async (type) => {
    await using world = await createWorld();
    await triggeredQueue(world, { type, depth: 2 });
    await world.put("jobs", ...several(3));
    await world.advance(600);
    expect(await world.depth("init")).toBe(0);

    const close = await openInitiationQueue(world);
    expect(await fired(world)).toBe(1);
    await close();
    await world.advance(6);
    await openInitiationQueue(world);

    expect(await fired(world)).toBe(1);
  },
);

test("a monitor that opens an initiation queue fires the queues that reach it through aliases", async () => {
  await using world = await createWorld();
  await triggeredQueue(world, { initiationQueue: "far" });
  await world.queue("far", { type: "alias", target: "near" });
  await world.put("jobs", "one");
  await world.queue("near", { type: "alias", target: "init" });
  await world.runUntilIdle();

  await openInitiationQueue(world);

  expect(await fired(world)).toBe(1);
});

test("a retrieving trigger on the initiation queue is a monitor", async () => {
  await using world = await createWorld();
  await triggeredQueue(world);
  await world.put("jobs", "one");

  await world.webhookTrigger({ queue: "init" });
  await world.runUntilIdle();

  expect(world.receiver.bodies.map((body) => JSON.parse(body).queue)).toEqual(["jobs"]);
});

test.each(["first", "every", "depth"] as const)("%s fires once when it is enabled or changed", async (type) => {
  await using world = await monitoredWorld({ type, depth: 2, enabled: false });
  await world.put("jobs", ...several(3));
  const firedBy = async (patch: object) => {
    await world.api.queues.patch.mutate({ name: "jobs", ...patch });
    await world.runUntilIdle();
    return fired(world);
  };

  expect(await fired(world)).toBe(0);
  expect(await firedBy({ triggering: { enabled: true } })).toBe(1);
  expect(await firedBy({ triggering: { data: "new" } })).toBe(1);
  expect(await firedBy({ description: "not triggering" })).toBe(0);
});

test("a `first` process that fails to start is fired again after the interval, with no further put", async () => {
  await using world = await monitoredWorld();
  await world.put("jobs", "one");
  const [message] = await world.receive("init");
  await world.api.triggering.runEnded.mutate({
    name: "init",
    receipt: message?.receipt ?? "",
    host: "h",
    outcome: "notStarted",
  });

  await world.advance(59);
  expect(await fired(world)).toBe(0);
  await world.advance(1);

  expect(await fired(world)).toBe(1);
  expect(await world.depth("SYSTEM.DEAD.LETTER")).toBe(0);
});

test("`first` does not fire again while its process still runs", async () => {
  await using world = await monitoredWorld();
  await world.put("jobs", "one");
  const running = await world.receive("init", { leaseSeconds: 600 });

  await world.advance(120);
  expect(await fired(world)).toBe(0);
  await world.ack("init", ...running);
  await world.advance(60);

  expect(await fired(world)).toBe(1);
});

test("a reader that takes a message, fails and leaves, for ever, ends at the backout queue", async () => {
  await using world = await monitoredWorld({}, { backoutThreshold: 3, backoutQueue: "failed" });
  await world.queue("failed");
  await world.put("jobs", "poison");

  let starts = 0;
  for (; starts < 10 && (await fired(world)) > 0; starts++) {
    await world.receive("jobs", { leaseSeconds: 30 });
    await world.advance(30);
    await world.advance(5);
  }
  await world.advance(600);

  expect(starts).toBe(3);
  expect(await fired(world)).toBe(0);
  expect(await world.drain("failed")).toMatchObject([{ body: "poison" }]);
});

test("`depth` disarms, and arms again when the count falls below it or the last reader leaves", async () => {
  await using world = await monitoredWorld({ type: "depth", depth: 2 });
  await world.put("jobs", { body: "brief", ttlSeconds: 700 }, "stays");
  await world.advance(600);
  expect(await fired(world)).toBe(1);

  await world.advance(100);
  await world.put("jobs", ...several(3));
  expect(await fired(world)).toBe(1);

  await world.ack("jobs", ...(await world.receive("jobs", { max: 1 })));
  await world.advance(5);
  expect(await fired(world)).toBe(1);
});

test("with `rearm: manual`, someone must enable it again", async () => {
  await using world = await monitoredWorld({ type: "depth", depth: 2, rearm: "manual" });
  await world.put("jobs", ...several(2));
  await world.drain("jobs");
  await world.advance(6);
  await world.put("jobs", ...several(2));
  expect(await fired(world)).toBe(1);
  expect((await world.api.triggering.status.query({ name: "jobs" })).summary).toMatch(/manual/);

  await world.rest("PATCH", "/v1/queues/jobs", { triggering: { enabled: true } });
  await world.runUntilIdle();

  expect(await fired(world)).toBe(1);
});

test("maxWaitSeconds fires once below the depth, by the age of the oldest message that still waits", async () => {
  await using world = await monitoredWorld({ type: "depth", depth: 10, maxWaitSeconds: 30 });
  await world.put("jobs", { body: "expires", ttlSeconds: 20 });
  await world.advance(10);
  const [id] = await world.put("jobs", "waits");

  await world.advance(29);
  expect(await fired(world)).toBe(0);
  await world.advance(1);
  await world.advance(600);

  expect(await world.drain("init")).toMatchObject([{ parentId: id }]);
});

test("a trigger event that a missing process or inhibited receives held back comes when that is put right", async () => {
  await using world = await monitoredWorld({ process: "later" }, { receiveEnabled: false });
  await world.put("jobs", "one");
  await world.api.processes.put.mutate({ name: "later", program: "worker" });
  await world.runUntilIdle();
  expect(await fired(world)).toBe(0);

  await world.api.queues.patch.mutate({ name: "jobs", receiveEnabled: true });
  await world.runUntilIdle();

  expect(await fired(world)).toBe(1);
});

test("queues that are each other's initiation queue do not fire for ever", async () => {
  await using world = await monitoredWorld({ type: "every" });
  await world.queue("init", { triggering: { type: "every", process: "work", initiationQueue: "jobs" } });
  await world.receive("jobs");

  await world.put("jobs", "one");
  await world.advance(1);

  expect((await world.depth("jobs")) + (await world.depth("init"))).toBeLessThan(40);
});

test("the status gives each condition, and the first that is not met", async () => {
  await using world = await createWorld();
  await triggeredQueue(world, { type: "depth", depth: 2, minPriority: 3, process: "wrok" });
  await world.put("jobs", "one", { body: "low", priority: 0 });

  const { body } = await world.rest("GET", "/v1/queues/jobs/triggering");

  expect(body).toMatchObject({
    count: 1,
    depth: 2,
    lastFired: null,
    summary: expect.stringMatching(/^1 waiting.*1 more/),
  });
  expect(body.conditions.filter(({ met }: { met: boolean }) => !met)).toMatchObject([
    { name: "count" },
    { name: "process", detail: expect.stringContaining('Did you mean "work"') },
    { name: "monitor", detail: expect.stringContaining("signalbox monitor init") },
  ]);
  expect((await world.rest("GET", "/v1/monitors")).body).toEqual({
    monitors: [],
    unmonitored: [{ name: "init", manager: "main", queues: ["jobs"], triggers: [], waiting: 1 }],
  });
  expect((await world.rest("GET", "/v1/queues/init/triggering")).body.summary).toBe("The queue has no triggering.");
});

test("arming again fires for what waits, whatever the type, and says when it cannot", async () => {
  await using world = await monitoredWorld();
  await world.put("jobs", ...several(2));
  expect(await fired(world)).toBe(1);
  const arm = async () => (await world.rest("POST", "/v1/queues/jobs/triggering/arm")).body;

  for (const triggering of [{ type: "depth", depth: 2 }, { rearm: "manual" }, { type: "first" }] as const) {
    await world.api.queues.patch.mutate({ name: "jobs", triggering });
    await world.runUntilIdle();
    expect(await fired(world)).toBe(1);
    expect(await arm()).toEqual({ fired: true, summary: "Triggering fired, with 2 waiting." });
    expect(await fired(world)).toBe(1);
  }

  await world.drain("jobs");
  expect(await arm()).toEqual({
    fired: false,
    summary: "Triggering is armed, and has not fired. 0 waiting; it fires at 1.",
  });
  expect((await world.rest("POST", "/v1/queues/init/triggering/arm")).status).toBe(409);
});

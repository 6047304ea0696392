import { expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";

const numbers = (count: number) => Array.from({ length: count }, (_, index) => `${index}`);
const enable = (world: World, enabled: boolean) => world.api.triggers.patch.mutate({ name: "q", enabled });
const pause = (world: World, paused: boolean) => world.api.endpoints.patch.mutate({ name: "q", paused });

/** The history that is stored, and the versions of the delivery rows, which change with any write. */
async function stored({ services }: World) {
  const { rows } = await services.pool.query(
    "select (select count(*) from event) as events, (select array_agg(xmin::text order by seq) from delivery) as rows",
  );
  return rows[0];
}

test.each([false, true])(
  "a group keeps its order through a trigger's being switched off and on (serialized: %s)",
  async (serialized) => {
    await using world = await createWorld();
    await world.webhookTrigger({ queue: "q", serialized, endpoint: { paused: true } });
    await world.put("q", ...numbers(600).map((body) => ({ body, group: "one" })));
    await world.runUntilIdle();

    await enable(world, false);
    await world.services.sweep.run();
    await enable(world, true);
    await pause(world, false);
    await world.runUntilIdle();

    expect(world.receiver.bodies).toEqual(numbers(600));
  },
);

test.each([
  { group: "one", serialized: false },
  { group: undefined, serialized: true },
])("a message that a reader had before the trigger was enabled is not overtaken: %o", async ({ group, serialized }) => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", serialized, enabled: false });
  await world.put("q", { body: "first", group }, { body: "second", group });
  const [leased] = await world.receive("q", { max: 1 });

  await enable(world, true);
  await world.runUntilIdle();
  expect(world.receiver.bodies).toEqual([]);
  await world.api.readers.release.mutate({ name: "q", receipts: [leased.receipt] });
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["first", "second"]);
});

test("calls under way when their trigger is disabled consume their messages, and readers get the rest in order", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q" });
  world.receiver.answer("hold", "hold");
  await world.put("q", "alone", { body: "first", group: "g" }, { body: "second", group: "g" });
  await world.receiver.received(2);

  await enable(world, false);
  await world.put("q", { body: "third", group: "g" });
  expect(await world.receive("q")).toEqual([]);
  for (const { response } of world.receiver.requests) response.writeHead(204).end();
  await world.runUntilIdle();

  expect((await world.drain("q")).map(({ body }) => body)).toEqual(["second", "third"]);
});

test("a forward that was made before its trigger became transactional is not made again after a rollback", async () => {
  await using world = await createWorld();
  await world.queue("copies");
  await world.webhookTrigger({ queue: "q" });
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["copies"] } });
  await world.api.triggers.patch.mutate({ name: "q", rules: ["q", "copy"] });
  world.receiver.answer(500, 500);
  await world.put("q", "one");
  await world.runUntilIdle();

  await world.api.triggers.patch.mutate({ name: "q", processing: "transactional" });
  for (const seconds of [6, 40]) await world.advance(seconds);

  expect([await world.depth("q"), await world.depth("copies")]).toEqual([0, 1]);
});

test("an edit that changes no verdict writes neither history nor deliveries", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", conditions: ['label == "parked"'], endpoint: { paused: true } });
  await world.put("q", ...numbers(600).map((body) => ({ body, label: Number(body) % 2 ? "parked" : "other" })));
  await world.runUntilIdle();
  const before = await stored(world);

  await world.api.rules.patch.mutate({ name: "q", description: "Only words" });
  await world.runUntilIdle();
  await world.api.rules.patch.mutate({ name: "q", conditions: ['label == "parked" || text == "none"'] });
  await world.runUntilIdle();

  expect(await stored(world)).toEqual(before);
});

test("an edit sends the unmatched messages that now match, each before the later ones of its group", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", conditions: ['label == "wanted"'] });
  await world.put("q", ...numbers(900), { body: "old", label: "now wanted", group: "g" });
  await world.runUntilIdle();

  await world.api.rules.patch.mutate({ name: "q", conditions: ['label.endsWith("wanted")'] });
  await world.put("q", { body: "new", label: "wanted", group: "g" });
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["old", "new"]);
  expect(await world.api.queues.get.query({ name: "q" })).toMatchObject({ depth: 900, unmatched: 900 });
});

test("live messages and readers go on while the backlog is being looked at", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", conditions: ['label == "wanted"'] });
  await world.put("q", "old", "older");
  await world.runUntilIdle();
  // The review stands still at its first message, for as long as this is not resolved.
  const { promise: resumed, resolve: resume } = Promise.withResolvers<void>();
  const { threads } = world.services;
  const run = threads.run.bind(threads);
  await world.put("q", "x".repeat(100_000));
  await world.runUntilIdle();
  threads.run = (...args) => resumed.then(() => run(...args));

  await world.api.rules.patch.mutate({ name: "q", conditions: ['label.endsWith("wanted")'] });
  await world.put("q", { body: "live", label: "wanted" }, { body: "grouped", label: "wanted", group: "new" });
  await world.receiver.received(2);
  const read = await world.receive("q", { max: 1 });
  resume();

  expect([world.receiver.bodies.toSorted(), read[0].body]).toEqual([["grouped", "live"], "old"]);
});

import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

test.each([
  { size: 10, mended: "text.size() > 0", called: "/first" },
  { size: 10, mended: "text.size() == 0", called: "/second" },
  { size: 200_000, mended: "text.size() == 0", called: "/second" },
])("the rules that an undecided rule might have stopped wait for the redrive: %o", async ({ size, mended, called }) => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", name: "second", enabled: false });
  await world.webhookTrigger({ queue: "q", name: "first", conditions: ["1 / (priority - priority) > 0"] });
  await world.api.rules.patch.mutate({ name: "first", stop: true });
  await world.api.triggers.patch.mutate({ name: "first", rules: ["first", "second"] });
  const [id] = await world.put("q", "x".repeat(size));
  await world.runUntilIdle();
  expect(world.receiver.requests).toEqual([]);

  await world.api.rules.patch.mutate({ name: "first", conditions: [mended] });
  await world.api.recovery.redrive.mutate({ id });
  await world.runUntilIdle();

  expect(world.receiver.requests.map(({ path }) => path)).toEqual([called]);
});

test("a large body is matched and its templates are built without being parsed on the event loop", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", conditions: ["json.total > 100"] });
  await world.api.rules.patch.mutate({
    name: "q",
    action: { type: "webhook", endpoint: "q", body: '{"total": ${json.total}}' },
  });
  const { threads } = world.services;
  const run = threads.run.bind(threads);
  let inThread = 0;
  threads.run = (...args) => run(...args).finally(() => inThread++);
  world.receiver.answer(500);

  await world.put("q", ...[50, 150].map((total) => JSON.stringify({ total, padding: "x".repeat(200_000) })));
  await world.advance(6);

  expect([world.receiver.bodies, inThread]).toEqual([['{"total": 150}', '{"total": 150}'], 3]);
});

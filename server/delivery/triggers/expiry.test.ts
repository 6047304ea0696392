import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";
import { DEAD_LETTER_QUEUE } from "../../catalog/names.ts";

test.each([
  [204, []],
  [500, ["late"]],
])("a call that began in time decides the outcome, here with %i", async (status, dead) => {
  await using world = await createWorld();
  await world.addProcess("worker");
  await world.webhookTrigger({ queue: "q" });
  world.receiver.answer("hold");
  await world.put("q", { body: "late", ttlSeconds: 1 });
  const { response } = await world.receiver.received(1);

  world.clock.advance(2000);
  for (const { services } of world.servers) await services.sweep.run();
  // This commit follows the timers' in the same process.
  await world.receive("q");
  response.writeHead(status).end();
  await world.runUntilIdle();

  expect(await world.depth("q")).toBe(0);
  expect((await world.drain(DEAD_LETTER_QUEUE)).map(({ body }) => body)).toEqual(dead);
});

test("a serialized trigger that is offered more than it manages goes on, and the excess expires", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", serialized: true });
  // A call takes as long as it takes for three messages to expire.
  world.receiver.respond = async () => {
    world.clock.advance(3000);
    await world.receive("q");
    return 204;
  };

  await world.put("q", ...Array.from({ length: 90 }, (_, index) => ({ body: `${index}`, ttlSeconds: index + 1 })));
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(Array.from({ length: 30 }, (_, index) => `${3 * index}`));
  expect([await world.depth("q"), await world.depth(DEAD_LETTER_QUEUE)]).toEqual([0, 60]);
});

test("on a serialized queue, nothing overtakes a message that waited behind an expired member of its group", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", serialized: true, endpoint: { timeoutSeconds: 300 } });
  world.receiver.answer("hold");
  await world.put(
    "q",
    "first",
    { body: "expires", group: "g", ttlSeconds: 100 },
    { body: "second", group: "g" },
    "third",
  );
  const { response } = await world.receiver.received(1);

  // No timer is kept for so distant an expiry, so the next message is chosen before the expired one has gone.
  world.clock.advance(101_000);
  response.end();
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["first", "second", "third"]);
});

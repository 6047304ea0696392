import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

const jobs = async (world) => (await world.services.boss.findJobs("lanes")).map(({ state }) => ({ state }));

test("a lane holds one job while it has work, rests when idle, and starts again with the next put", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q" });

  await world.put("q", "a", "b");
  await world.runUntilIdle();
  expect(await jobs(world)).toEqual([{ state: "active" }]);
  await world.advance(10);
  expect(await jobs(world)).toEqual([]);
  await world.put("q", "c");

  expect((await world.receiver.received(3)).text).toBe("c");
});

test("a worker that was replaced changes nothing when its call ends", async () => {
  await using world = await createWorld();
  await world.queue("out");
  await world.webhookTrigger({ queue: "q" });
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["out"] } });
  await world.api.triggers.patch.mutate({ name: "q", rules: ["q", "copy"] });
  world.receiver.answer("hold");
  await world.put("q", "x");
  const stalled = await world.receiver.received(1);

  // What pg-boss does to a job whose heartbeat is overdue, with only the other worker looking.
  const { boss } = world.services;
  const fetch = boss.fetch;
  boss.fetch = async () => [];
  await boss.fail("lanes", (await boss.findJobs("lanes"))[0].id);
  await world.addProcess("worker");
  const repeated = await world.receiver.received(2);
  await world.servers[1].services.activity.idle();
  stalled.response.end();
  await world.runUntilIdle();
  boss.fetch = fetch;

  expect(repeated.headers["webhook-id"]).toBe(stalled.headers["webhook-id"]);
  expect([await world.depth("q"), await world.depth("out")]).toEqual([0, 1]);
});

test("with every notice lost, the sweep still finds the work", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q" });
  const web = await world.addProcess("web");
  await world.services.notices.stop();

  await web.put("q", "cold");
  await world.receiver.received(1);
  await web.put("q", "warm");

  expect((await world.receiver.received(2)).text).toBe("warm");
  expect((await world.rest("GET", "/readyz")).status).toBe(503);
});

test("stopping waits for the calls under way, so nothing is sent twice", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q" });
  world.receiver.answer(...Array(128).fill("hold"));
  const bodies = Array.from({ length: 900 }, (_, n) => `${n}`);
  await world.put("q", ...bodies);
  await world.receiver.received(128);

  const restarted = world.restart();
  for (const { response } of world.receiver.requests) response.end();
  await restarted;
  await world.runUntilIdle();

  expect(world.receiver.bodies.toSorted()).toEqual(bodies.toSorted());
});

import { expect, test } from "vitest";
import { loseNextCommitAnswer } from "../../../test/faults.ts";
import { createWorld } from "../../../test/world.ts";
import { DEAD_LETTER_QUEUE } from "../../catalog/names.ts";

const quiet = { env: { SIGNALBOX_LOG_LEVEL: "silent" } };

test("a message whose pass keeps throwing is set aside with the cause, and the queue goes on", async () => {
  await using world = await createWorld(quiet);
  await world.webhookTrigger({ queue: "q", serialized: true });
  const { dispatcher } = world.services;
  const send = dispatcher.send.bind(dispatcher);
  dispatcher.send = (call) => (`${call.body}` === "poison" ? Promise.reject(new Error("a bug")) : send(call));

  await world.put("q", "poison", "next");
  await world.advance(1);
  await world.advance(2);

  expect(world.receiver.bodies).toEqual(["next"]);
  const [letter] = await world.drain(DEAD_LETTER_QUEUE);
  expect([letter.body, letter.deadLetter.detail]).toEqual(["poison", "Signalbox failed to process it: a bug"]);
});

test("a message whose settle always fails is set aside, and its webhook is not called again", async () => {
  await using world = await createWorld(quiet);
  await world.webhookTrigger({ queue: "q", serialized: true });
  await world.services.pool.query("alter table event add constraint refuses check (data::text not like '%poisoned%')");
  world.receiver.answer({ status: 200, body: "poisoned" });

  await world.put("q", "poison", "next");
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["poison", "next"]);
  expect((await world.drain(DEAD_LETTER_QUEUE))[0].deadLetter.detail).toContain('violates check constraint "refuses"');
});

test("a message that the lane cannot load does not leave its queue without history", async () => {
  await using world = await createWorld(quiet);
  const { pool } = world.services;
  await world.webhookTrigger({ queue: "q" });
  await world.put("q", { body: "lost", delaySeconds: 1 });
  await pool.query("create table kept as select * from message; delete from message");

  for (const seconds of [1, 1, 2]) await world.advance(seconds);
  await pool.query("insert into message select * from kept");

  expect(await world.drain(DEAD_LETTER_QUEUE)).toMatchObject([
    { body: "lost", deadLetter: { reason: "undeliverable" } },
  ]);
});

test("a settle whose answer is lost is applied once, and what it handed over is not stranded", async () => {
  await using world = await createWorld(quiet);
  await world.queue("copies");
  await world.webhookTrigger({ queue: "q" });
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["copies"] } });
  await world.api.triggers.patch.mutate({ name: "q", rules: ["copy", "q"] });
  await world.runUntilIdle();
  world.receiver.answer("hold");
  await world.put("q", { body: "first", group: "g" }, { body: "second", group: "g" });
  const { response } = await world.receiver.received(1);

  loseNextCommitAnswer(world.servers[0]);
  response.end();
  await world.receiver.received(2);
  await world.runUntilIdle();

  expect([world.receiver.bodies, await world.depth("copies")]).toEqual([["first", "second"], 2]);
});

test("a retry that falls due while its settle's answer is still missing is not forgotten", async () => {
  await using world = await createWorld(quiet);
  await world.webhookTrigger({ queue: "q", endpoint: { retry: { delaysSeconds: [1] } } });
  await world.runUntilIdle();
  world.receiver.answer("hold");
  await world.put("q", "retried");
  const { response } = await world.receiver.received(1);

  loseNextCommitAnswer(world.servers[0]);
  response.writeHead(500).end();
  await expect
    .poll(async () => (await world.api.queues.get.query({ name: "q" })).scheduled, { interval: 1, timeout: 60_000 })
    .toBe(1);
  world.clock.advance(2000);
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["retried", "retried"]);
});

test("a second worker is given its share of the lanes", async () => {
  await using world = await createWorld();
  const names = Array.from({ length: 9 }, (_, index) => `q${index}`);
  for (const queue of names) await world.webhookTrigger({ queue });
  for (const queue of names) await world.put(queue, "first");
  await world.runUntilIdle();
  await world.addProcess("worker");
  const [first, second] = world.servers.map(({ services }) => services.lanes);

  while (second.count < 4) for (const queue of names) await world.put(queue, "more");
  await world.runUntilIdle();

  expect(Math.abs(first.count - second.count)).toBeLessThanOrEqual(3);
  expect(new Set(world.receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(
    world.receiver.requests.length,
  );
});

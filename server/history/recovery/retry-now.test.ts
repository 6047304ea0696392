import { expect, test } from "vitest";
import { DEAD, peekAll } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";

const retry = { delaysSeconds: [3600] };

test("retry now pressed twice makes two attempts, whose numbers rise, and uses up none of the policy's", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", endpoint: { retry } });
  world.receiver.answer(500, "hold", 500);
  const [id = ""] = await world.put("orders", "one");
  await world.runUntilIdle();

  const first = await world.rest("POST", `/v1/messages/${id}/retry`);
  const { response } = await world.receiver.received(2);
  const second = await world.api.recovery.retry.mutate({ id });
  response.writeHead(500).end();
  await world.runUntilIdle();

  expect([first.body, second]).toEqual([{ retry: "started" }, { retry: "queued" }]);
  expect(world.receiver.requests.map(({ headers }) => headers["signalbox-attempt"])).toEqual(["1", "2", "3"]);
  expect(await peekAll(world, "orders")).toMatchObject([{ state: "retrying" }]);
});

test("a second press sends nothing more once the attempt under way has succeeded", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders" });
  world.receiver.answer("hold");
  const [id = ""] = await world.put("orders", "one");
  const { response } = await world.receiver.received(1);

  await world.api.recovery.retry.mutate({ id });
  response.end();
  await world.runUntilIdle();

  expect(world.receiver.requests).toHaveLength(1);
  expect(await world.rest("POST", `/v1/messages/${id}/retry`)).toMatchObject({ status: 409 });
});

test("retry now reaches a peek trigger's action, a delay and a stuck dead letter, and otherwise says why not", async () => {
  await using world = await createWorld();
  await world.queue("plain");
  await world.webhookTrigger({ queue: "watched", processing: "peek", endpoint: { retry } });
  await world.webhookTrigger({ queue: DEAD, name: "dead", endpoint: { retry: { delaysSeconds: [] } } });
  world.receiver.answer(500, 500);
  const ids = [
    ...(await world.put("watched", "peeked")),
    ...(await world.put(DEAD, "stuck")),
    ...(await world.put("plain", { body: "late", delaySeconds: 600 })),
  ];
  await world.runUntilIdle();
  expect(await peekAll(world, DEAD, { state: "stuck" })).toHaveLength(1);

  for (const id of ids) await world.api.recovery.retry.mutate({ id });
  await world.runUntilIdle();

  expect(world.receiver.bodies.slice(2).toSorted()).toEqual(["peeked", "stuck"]);
  expect(await world.depth(DEAD)).toBe(0);
  expect(await world.receive("plain")).toMatchObject([{ body: "late" }]);
  await expect(world.api.recovery.retry.mutate({ id: ids[2] ?? "" })).rejects.toThrow("A reader has it");
});

test("skipping the head of a serialized queue dead-letters it and lets the next go", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", serialized: true });
  world.receiver.answer(500);
  const [id] = await world.put("orders", "poison", "next");
  await world.runUntilIdle();
  const viewer = await world.withToken([
    { queues: "orders", permissions: ["peek"] },
    { queues: "other", permissions: ["receive"] },
  ]);

  expect((await viewer.rest("POST", `/v1/messages/${id}/skip`)).status).toBe(403);
  expect((await world.rest("POST", `/v1/messages/${id}/skip`)).status).toBe(200);
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["poison", "next"]);
  expect(await peekAll(world, DEAD)).toMatchObject([{ id, deadLetter: { reason: "skipped", queue: "orders" } }]);
});

import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

const settle = (client, verb, { receipt }) => client.rest("POST", `/v1/queues/q/${verb}`, { receipts: [receipt] });

test("a process does not trust a lease that it gave once another process has ended it", async () => {
  await using world = await createWorld();
  const other = await world.addProcess();
  await world.queue("q");
  await world.put("q", "a");
  const [first] = await world.receive("q");
  await settle(other, "release", first);
  const [second] = await other.receive("q");

  expect((await settle(world, "ack", first)).body.code).toBe("stale_receipt");
  expect((await settle(world, "ack", second)).body).toEqual({ count: 1 });
});

test("a process does not take a group for empty once another process has added to it", async () => {
  await using world = await createWorld();
  const other = await world.addProcess();
  await world.queue("q");
  await world.put("q", { body: "a1", group: "a" });
  await other.put("q", { body: "b1", group: "b" }, { body: "a2", group: "a" });
  await world.put("q", { body: "b2", group: "b" });

  const heads = await world.receive("q");
  await settle(world, "ack", heads[0]);

  expect([...heads, ...(await world.receive("q"))].map(({ body }) => body)).toEqual(["a1", "b1", "a2"]);
});

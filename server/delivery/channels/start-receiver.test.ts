import { expect, test } from "vitest";
import { addManagers, link } from "../../../test/links.ts";
import { createWorld } from "../../../test/world.ts";

test("a sender that a stopped receiver has refused goes on as soon as that receiver is started", async () => {
  await using world = await createWorld();
  await addManagers(world, { HQ: null });
  await world.queue("orders", { manager: "HQ" });
  const sender = await link(world, "main", "HQ");
  const receiver = { name: sender.name, manager: "HQ" };
  await world.api.channels.stop.mutate(receiver);
  await world.put("orders@HQ", "one");
  await world.runUntilIdle();
  expect(await world.api.channels.get.query(sender)).toMatchObject({ state: "retrying" });

  await world.api.channels.start.mutate(receiver);
  await world.runUntilIdle();

  expect(await world.depth("orders", "HQ")).toBe(1);
});

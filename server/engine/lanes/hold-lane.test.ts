import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";
import { beginHold } from "./hold-lane.ts";

test("a worker that wakes with an overdue job does not take the lane from its successor, whose call is made once", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q" });
  world.receiver.answer("hold");
  await world.put("q", "one");
  const { response } = await world.receiver.received(1);
  const { catalogs, committer } = world.services;
  const lane = catalogs.cached(world.scope.tenantId).get("queue", { name: "q", manager: "main" });

  await committer.commit(beginHold(lane, 1, { id: "overdue", retryCount: 0 }, () => false)).catch(() => undefined);
  response.end();
  await world.runUntilIdle();

  expect([world.receiver.bodies, await world.depth("q")]).toEqual([["one"], 0]);
});

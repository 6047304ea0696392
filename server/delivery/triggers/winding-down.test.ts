import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";
import type { Lane } from "../../engine/lanes/lane.ts";
import { claimDeliveries } from "./lane-operations.ts";

test("a claim that lands while a serialized lane stops does not overtake what the lane had read ahead", async () => {
  await using world = await createWorld();
  const web = await world.addProcess("web");
  await world.webhookTrigger({ queue: "q", serialized: true });
  world.receiver.answer("hold");
  await world.put("q", "a", "b", "c");
  const running = await world.receiver.received(1);
  const { committer, catalogs } = world.services;
  const { id } = catalogs.cached(world.scope.tenantId).get("queue", { name: "q", manager: "main" });

  const restarted = world.restart();
  await web.put("q", "d");
  // A claim that was asked for before the stop, and shares the commit that settles "a".
  committer.use({
    closing(ledger, state) {
      const request = { count: 8, bytes: 1000, rewind: false, holds: () => true };
      if (state.id === id && state.head === 0) claimDeliveries(ledger, state as object as Lane, request);
    },
  });
  running.response.end();
  await restarted;
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["a", "b", "c", "d"]);
});

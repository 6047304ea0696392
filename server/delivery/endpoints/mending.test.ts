import { expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";

const mends = {
  "a new URL": (world: World) => world.api.endpoints.patch.mutate({ name: "q", url: `${world.receiver.url}/mended` }),
  "a good test call": (world: World) => world.api.endpoints.test.mutate({ name: "q" }),
};

test.each([
  ["a new URL", "retrieve"],
  ["a good test call", "transactional"],
] as const)("%s makes an endpoint's retries due, for a %s trigger", async (how, processing) => {
  await using world = await createWorld();
  const endpoint = { retry: { delaysSeconds: [600] } };
  await world.webhookTrigger({ queue: "q", serialized: true, processing, endpoint });
  await world.webhookTrigger({ queue: "other", endpoint });
  world.receiver.answer(500, 500);
  await world.put("q", "first", "second");
  await world.put("other", "elsewhere");
  await world.runUntilIdle();
  await world.api.endpoints.patch.mutate({ name: "q", description: "Only words" });
  await world.runUntilIdle();
  expect(await world.depth("q")).toBe(2);

  await mends[how](world);
  await world.runUntilIdle();

  expect([await world.depth("q"), await world.depth("other")]).toEqual([0, 1]);
});

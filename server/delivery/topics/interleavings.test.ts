import { expect, test } from "vitest";
import { callsTo, publish, subscribe } from "../../../test/topics.ts";
import { createWorld, type World } from "../../../test/world.ts";

async function worldWithTopic(env?: Record<string, string>): Promise<World> {
  const world = await createWorld({ env });
  await world.api.topics.put.mutate({ name: "events" });
  return world;
}

function stored({ services }: World, name: string) {
  return services.prisma.definition.findFirstOrThrow({ where: { name } });
}

test("a group that begins with a subscription's id does not wait for that subscription", async () => {
  await using world = await worldWithTopic();
  await subscribe(world, "paused", {}, { paused: true });
  await subscribe(world, "well");
  await publish(world, { body: "1", group: "High Street" });
  await world.runUntilIdle();
  await publish(world, { body: "2", group: `${(await stored(world, "paused")).id} High Street` });
  await world.runUntilIdle();
  expect(callsTo(world, "well")).toEqual(["1", "2"]);
});

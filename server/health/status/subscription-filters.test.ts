import { expect, test } from "vitest";
import { publish, subscribe } from "../../../test/topics.ts";
import { createWorld } from "../../../test/world.ts";

test("the statuses of subscriptions are filtered and paged as their list is", async () => {
  await using world = await createWorld();
  const { monitoring, topics, customers, subscriptions } = world.api;
  for (const name of ["events", "other"]) await topics.put.mutate({ name });
  await customers.put.mutate({ name: "acme" });
  await subscribe(world, "elsewhere", { topic: "other" });
  await subscribe(world, "own");
  await subscribe(world, "theirs", { customer: "acme" });
  world.receiver.respond = () => 400;
  await publish(world, "{}");
  await world.runUntilIdle();

  for (const [filter, names] of [
    [{ topic: "events", limit: 1 }, ["own"]],
    [{ customer: "acme" }, ["theirs"]],
    [{ failing: true }, ["own"]],
  ] as const) {
    const { statuses, nextCursor } = await monitoring.statuses.query({ kind: "subscription", ...filter });
    expect(statuses.map(({ name }) => name)).toEqual(names);
    expect(nextCursor).toBe((await subscriptions.list.query(filter)).nextCursor);
  }
  expect((await monitoring.statuses.query({ kind: "topic", customer: "acme" })).statuses).toEqual([]);
});

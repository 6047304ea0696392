import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

test("idempotency keys end with their queue", async () => {
  await using world = await createWorld();
  const put = () => world.put("q", { body: "x", idempotencyKey: "key" });
  await world.queue("q");
  const [before] = await put();
  await world.api.recovery.purge.mutate({ name: "q" });
  await world.api.queues.delete.mutate({ name: "q" });
  await world.queue("q");

  const [after] = await put();

  expect([after === before, await put(), await world.depth("q")]).toEqual([false, [after], 1]);
});

test("a change of order applies to the messages that wait", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.put("q", ...[1, 9, 5, 2, 8].map((priority) => ({ body: `${priority}`, priority })));
  const next = async (max: number) => (await world.receive("q", { max })).map(({ body }) => body);

  await world.api.queues.patch.mutate({ name: "q", order: "fifo" });
  const { messages } = await world.api.browsing.peek.query({ name: "q" });
  expect(messages.map(({ body }) => body)).toEqual(["1", "9", "5", "2", "8"]);
  expect(await next(2)).toEqual(["1", "9"]);
  await world.api.queues.patch.mutate({ name: "q", order: "priority" });

  expect(await next(3)).toEqual(["8", "5", "2"]);
});

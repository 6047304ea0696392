import { expect, test } from "vitest";
import { numbered } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";

const [JOURNAL, DEAD] = ["SYSTEM.JOURNAL", "SYSTEM.DEAD.LETTER"];

test("an age limit discards the journal's old copies, also those from before it was set, and retention then deletes them", async () => {
  await using world = await createWorld();
  await world.queue("orders", { journal: true, retentionSeconds: 30 });
  await world.put("orders", ...numbered(700).map(String));
  await world.drain("orders");
  await world.advance(86_400);
  await world.put("orders", "young");
  await world.drain("orders");
  expect(await world.depth(JOURNAL)).toBe(701);

  await world.api.queues.patch.mutate({ name: JOURNAL, maxAgeSeconds: 3600, retentionSeconds: 30 });
  await world.advance(60);

  expect(await world.depth(JOURNAL)).toBe(1);
  await world.advance(120);
  expect(await world.services.prisma.message.count()).toBe(1);
});

test("it discards old dead letters and says so, but leaves other messages and those that a reader has", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.api.queues.patch.mutate({ name: DEAD, maxAgeSeconds: 600 });
  const [, forgotten] = await world.put(
    "orders",
    { body: "held", ttlSeconds: 1 },
    { body: "forgotten", ttlSeconds: 2 },
  );
  await world.advance(3);
  await world.put(DEAD, "put here on purpose");
  await world.receive(DEAD, { max: 1, leaseSeconds: 3600 });

  await world.advance(540);
  expect(await world.depth(DEAD)).toBe(3);
  await world.advance(120);

  expect(await world.depth(DEAD)).toBe(2);
  const timeline = JSON.stringify(await world.api.tracing.timeline.query({ id: forgotten as string }));
  expect(timeline).toContain("it was past the queue's age limit");
  await world.api.queues.patch.mutate({ name: DEAD, maxAgeSeconds: null });
  await world.advance(7200);
  expect(await world.drain(DEAD)).toMatchObject([{ body: "held" }, { body: "put here on purpose" }]);
});

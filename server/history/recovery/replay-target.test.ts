import { expect, test } from "vitest";
import { addManagers, link, settle } from "../../../test/links.ts";
import { createWorld, type World } from "../../../test/world.ts";

const from = new Date(0).toISOString();

async function consumed(world: World, ...bodies: string[]): Promise<string[]> {
  for (const name of ["orders", "staging"]) await world.queue(name);
  const ids = await world.put("orders", ...bodies);
  await world.drain("orders");
  return ids;
}

test("a replay goes to another queue, also over a channel, and both timelines say so", async () => {
  await using world = await createWorld();
  const { recovery, tracing } = world.api;
  const [id = ""] = await consumed(world, "one", "two");
  const input = { name: "orders", from, target: "staging" };
  const { count, preview } = await recovery.replay.mutate({ ...input, dryRun: true });
  await expect(recovery.replay.mutate({ ...input, target: undefined, preview })).rejects.toThrow(/preview/i);
  const { job } = await recovery.replay.mutate({ ...input, preview });

  expect([count, job?.done, job?.target, await world.depth("orders")]).toEqual([2, 2, "staging", 0]);
  const copies = await world.drain("staging");
  expect(copies).toMatchObject([{ body: "one", parentId: id }, { body: "two" }]);
  const [original, copy] = await Promise.all([id, copies[0]?.id ?? ""].map((id) => tracing.timeline.query({ id })));
  expect(original?.events.map(({ summary }) => summary)).toContain('Replayed to "staging".');
  expect(original?.causes.map(({ summary }) => summary).join()).toContain('was replayed to "staging"');
  expect(copy?.events).toContainEqual(
    expect.objectContaining({
      summary: 'Replayed from "orders" to "staging" by test.',
      from: { queue: "orders", manager: "main" },
    }),
  );

  await addManagers(world, { HQ: null });
  await world.queue("orders", { manager: "HQ" });
  await link(world, "main", "HQ");
  await tracing.replay.mutate({ id, queue: "orders", target: "orders@HQ" });
  await settle(world);
  expect(await world.receive("orders", { manager: "HQ" })).toMatchObject([{ body: "one", parentId: id }]);
});

test("it needs peek where they were and send where they go, and does not follow a target that is pointed elsewhere", async () => {
  await using world = await createWorld();
  const [id = ""] = await consumed(world, "one", "two", "three");
  await world.queue("secret");
  await world.queue("door", { type: "alias", target: "staging" });
  const tester = await world.withToken([
    { queues: "orders", permissions: ["peek"] },
    ...["door", "staging"].map((queues) => ({ queues, permissions: ["send" as const] })),
  ]);
  const replay = (target?: string) => tester.rest("POST", "/v1/queues/orders/replay", { from, target, perSecond: 1 });

  for (const target of [undefined, "secret"]) {
    expect((await replay(target)).status).toBe(403);
    expect((await tester.rest("POST", `/v1/messages/${id}/replay`, { queue: "orders", target })).status).toBe(403);
  }
  expect((await tester.rest("POST", "/v1/queues/secret/replay", { from, target: "staging" })).status).toBe(403);
  const missing = await world.rest("POST", "/v1/queues/orders/replay", { from, target: "nowhere" });
  expect(missing.body).toMatchObject({ code: "not_found", field: "target" });

  const { job } = (await replay("door")).body;
  await world.queue("door", { type: "alias", target: "secret" });
  await expect
    .poll(
      async () => {
        await world.advance(5);
        return tester.api.recovery.job.query({ id: job.id });
      },
      { timeout: 20_000 },
    )
    .toMatchObject({ status: "done", done: 1, skipped: 2, note: '"door" no longer leads where it did.' });
  expect([await world.depth("staging"), await world.depth("secret")]).toEqual([1, 0]);
  expect((await tester.rest("POST", `/v1/jobs/${job.id}/cancel`)).status).toBe(200);
});

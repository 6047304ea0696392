import { afterAll, beforeAll, expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";
import { enforceRetention } from "../retention/retention.ts";
import { MOST_MARKS } from "./forget-marks.ts";

let world: World;
const put = { name: "orders", messages: [{ body: "one" }] };

beforeAll(async () => {
  world = await createWorld();
  await world.queue("orders");
});
afterAll(() => world[Symbol.asyncDispose]());

test("processes that put and cancel a batch at once agree on one outcome", async () => {
  const other = await world.addProcess("web");
  let puts = 0;
  for (let number = 1; number <= 20; number++) {
    const batch = { stream: "race", number, batchId: `${number}` };
    const [first, second] = number % 2 ? [world, other] : [other, world];
    const answers = await Promise.all([
      first.api.outbox.put.mutate({ ...batch, ...put }),
      number % 4 < 2 ? second.api.outbox.cancel.mutate(batch) : second.api.outbox.put.mutate({ ...batch, ...put }),
    ]);
    expect(answers[1]).toEqual(answers[0]);
    if (answers[0].outcome === "put") puts++;
  }
  expect(await world.drain("orders")).toHaveLength(puts);
});

test("an earlier batch, or another with the same number, is neither put nor called a repeat", async () => {
  await world.api.outbox.put.mutate({ stream: "s", number: 5, batchId: "a", ...put });

  for (const number of [4, 5])
    expect(await world.api.outbox.put.mutate({ stream: "s", number, batchId: "b", ...put })).toEqual({
      outcome: "superseded",
    });
  const rival = await world.addTenant("rival");
  expect(await rival.api.outbox.cancel.mutate({ stream: "s", number: 5, batchId: "a" })).toEqual({
    outcome: "cancelled",
  });
  expect(await world.drain("orders")).toHaveLength(1);
});

test("marks outlast retention, and a tenant that has too many loses the oldest", async () => {
  const { pool, prisma } = world.services;
  const where = { tenantId: world.scope.tenantId };
  const batch = { stream: "kept", number: 1, batchId: "a" };
  await world.api.outbox.put.mutate({ ...batch, ...put });
  await pool.query("insert into outbox_mark select $1, n, 1, '', true, n from generate_series(1, $2) n", [
    where.tenantId,
    MOST_MARKS,
  ]);
  world.clock.advance(400 * 86_400_000);

  await enforceRetention(world.services);

  expect(await prisma.outboxMark.count({ where })).toBe(MOST_MARKS);
  expect(await world.api.outbox.cancel.mutate(batch)).toEqual({ outcome: "put" });
});

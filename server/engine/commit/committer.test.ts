import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";
import { putMessages } from "../messages/put-messages.ts";

const queueOf = (world, name) =>
  world.services.catalogs.cached(world.scope.tenantId).get("queue", { name, manager: "main" });

test("a queue that someone holds locked stalls no other", async () => {
  await using world = await createWorld();
  await world.queue("locked");
  await world.queue("free");
  await world.runUntilIdle();
  const rival = await world.services.pool.connect();
  await rival.query("begin");
  await rival.query("select from queue_state where id = $1 for update", [queueOf(world, "locked").id]);
  const put = (name) =>
    putMessages(world.services, world.scope, { name, manager: "main" }, [{ body: Buffer.from(name) }]);

  const waiting = put("locked");
  await put("free");
  await put("free");
  expect(await world.depth("locked")).toBe(0);
  await rival.query("commit");
  rival.release();
  await waiting;

  expect([await world.depth("locked"), await world.depth("free")]).toEqual([1, 2]);
});

test("an operation that PostgreSQL refuses, or that fails half-way, fails alone", async () => {
  await using world = await createWorld();
  await world.queue("q");
  const queue = queueOf(world, "q");
  const put = (label) => putMessages(world.services, world.scope, queue, [{ body: Buffer.from("x"), label }]);
  const halfDone = () =>
    world.services.committer.commit({
      tenantId: queue.tenantId,
      queueId: queue.id,
      apply(ledger) {
        ledger.state(queue).depth += 100;
        ledger.record(
          { tenantId: queue.tenantId, queueId: queue.id, messageId: "0".repeat(32) },
          { type: "unmatched" },
        );
        throw new Error("half-way");
      },
    });

  const results = await Promise.allSettled([put("a"), put("not\0text"), halfDone(), put("b")]);

  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "rejected", "fulfilled"]);
  expect((await world.drain("q")).map(({ label }) => label)).toEqual(["a", "b"]);
});

test("claims and settles read a handful of pages however deep the queue is, on statistics taken when it was empty", async () => {
  await using world = await createWorld();
  await world.queue("q");
  const { pool, enginePool } = world.services;
  await pool.query("analyze");
  const cycle = async () => {
    await world.put("q", { body: "x", group: "g", ttlSeconds: 1000, priority: 9 });
    await world.ack("q", ...(await world.receive("q", { max: 2 })));
  };
  await cycle();
  for (let batch = 0; batch < 20; batch++)
    await world.put(
      "q",
      ...Array.from({ length: 1000 }, (_, n) => ({ body: "x", group: n % 2 ? `g${n}` : undefined })),
    );
  const rowsRead = async () => {
    const clients = await Promise.all(Array.from({ length: enginePool.totalCount }, () => enginePool.connect()));
    for (const client of clients)
      await client.query("select pg_stat_force_next_flush()").finally(() => client.release());
    const { rows } = await pool.query(`
      select (select sum(idx_tup_read) from pg_stat_user_indexes where relname in ('delivery', 'message'))
        + (select sum(seq_tup_read) from pg_stat_user_tables where relname in ('delivery', 'message')) as count`);
    return Number(rows[0].count);
  };
  const before = await rowsRead();

  for (let round = 0; round < 10; round++) await cycle();

  expect((await rowsRead()) - before).toBeLessThan(1000);
});

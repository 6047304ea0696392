import { expect, test } from "vitest";
import { createWorld, type World } from "../../test/world.ts";
import { every, type Run } from "./periodic.ts";

async function inEveryProcess(world: World, work: (run: Run) => Promise<unknown>) {
  for (const { services } of world.servers) await every(services, { name: "chore", periodMs: 7000, offsetMs: 0 }, work);
}

test("periodic work runs once in each period, however many workers there are, goes on after a failure, and keeps one job", async () => {
  await using world = await createWorld();
  await world.addProcess("worker");
  await world.addProcess("worker");
  let runs = 0;
  await inEveryProcess(world, async () => {
    if (++runs === 2) throw new Error("The second run fails.");
  });

  for (let period = 0; period < 5; period++) await world.advance(7);

  expect(runs).toBe(5);
  expect(await world.services.boss.findJobs("chore")).toHaveLength(1);
});

test("a worker that freezes in a run loses it to another, and what it writes on waking is undone", async () => {
  await using world = await createWorld();
  await world.addProcess("worker");
  const { pool, boss } = world.services;
  await pool.query("create table written (run int)");
  const [frozen, thawed, replaced] = [Promise.withResolvers(), Promise.withResolvers(), Promise.withResolvers()];
  let runs = 0;
  await inEveryProcess(world, async ({ transaction }) => {
    const run = ++runs;
    await transaction(async (client) => {
      await client.query("insert into written values ($1)", [run]);
      if (run > 1) return;
      frozen.resolve(run);
      await thawed.promise;
    });
    replaced.resolve(run);
  });
  world.clock.advance(7000);
  await frozen.promise;

  // What pg-boss does when a job's heartbeat is overdue.
  await boss.fail("chore", await boss.findJobs("chore"));
  world.clock.advance(7000);
  await replaced.promise;
  thawed.resolve(0);
  await world.runUntilIdle();

  expect((await pool.query("select run from written")).rows).toEqual([{ run: 2 }]);
});

import { expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";

/** A queue whose lane runs in the first server, which hears of nothing by itself, and two servers that only put. */
async function withDeafLane(world: World, settings = {}) {
  await world.queue("q", settings);
  await world.webhookTrigger({ queue: "q", processing: "peek", serialized: true });
  await world.put("q", "0");
  await world.runUntilIdle();
  const webs = [await world.addProcess("web"), await world.addProcess("web")];
  for (const web of webs) await web.receive("q", { max: 1, leaseSeconds: 3600 });
  for (const { services } of world.servers.slice(1)) services.notices.publish = () => undefined;
  await world.services.pool.query(`
    create table written (count int);
    create function note() returns trigger language plpgsql as $$ begin insert into written values (new.count); return new; end $$;
    create trigger note after insert on arrival for each row execute function note()`);
  const written = async () =>
    (await world.services.pool.query("select coalesce(sum(count), 0) as sum from written")).rows[0].sum;
  return { webs, written };
}

test("puts through other processes keep their order, and are seen at once by depth, timelines and receives", async () => {
  await using world = await createWorld();
  const { webs, written } = await withDeafLane(world);

  await webs[0].put("q", "1");
  await webs[1].put("q", "2", "3");
  expect(await webs[0].depth("q")).toBe(4);
  await world.put("q", "4");
  const [id] = await webs[1].put("q", "5");
  expect((await webs[0].api.tracing.timeline.query({ id })).waiting[0]).toMatchObject({ queue: "q" });
  await webs[1].put("q", "6");
  const received = await webs[0].receive("q");
  await world.runUntilIdle();

  expect(received.map(({ body }) => body)).toEqual(["1", "2", "3", "4", "5", "6"]);
  expect([world.receiver.bodies.join(""), await written()]).toEqual(["0123456", 5]);
});

test("one idempotency key makes one message, through however many processes at once", async () => {
  await using world = await createWorld();
  const { webs, written } = await withDeafLane(world);

  for (let key = 0; key < 20; key++) {
    const ids = await Promise.all(
      [...webs, ...webs].map((web) => web.put("q", { body: "x", idempotencyKey: `${key}` })),
    );
    expect(new Set(ids.flat()).size).toBe(1);
  }

  expect([await world.depth("q"), await written()]).toEqual([21, 20]);
});

test("maxDepth is exact", async () => {
  await using world = await createWorld();
  const { webs } = await withDeafLane(world, { maxDepth: 30 });

  const puts = await Promise.allSettled(Array.from({ length: 60 }, (_, index) => webs[index % 2].put("q", "x")));

  expect([puts.filter(({ status }) => status === "fulfilled").length, await world.depth("q")]).toEqual([29, 30]);
});

test("a queue cannot be deleted while its only messages are in arrival rows", async () => {
  await using world = await createWorld();
  const { webs } = await withDeafLane(world);
  await world.api.recovery.purge.mutate({ name: "q" });

  await webs[0].put("q", "1");

  await expect(webs[1].api.queues.delete.mutate({ name: "q" })).rejects.toThrow("still holds 1 message");
});

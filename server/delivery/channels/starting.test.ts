import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { addManagers, link, putOn } from "../../../test/links.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld, type World } from "../../../test/world.ts";

type Triggering = NonNullable<Parameters<TenantClient["queue"]>[1]>["triggering"];

let world: World;
let routes = 0;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

async function route(triggering: Triggering) {
  const far = `FAR${++routes}`;
  await addManagers(world, { [far]: null });
  await world.queue("orders", { manager: far });
  const sender = await link(world, "main", far, { disconnectInterval: 30 });
  await world.queue(far, { type: "transmission", triggering });
  const sendAndCount = async () => {
    await putOn(world, "main", `orders@${far}`);
    await world.runUntilIdle();
    return (await world.drain("orders", far)).length;
  };
  return { far, sender, sendAndCount };
}

test.each<[string, Triggering]>([
  ["no triggering", null],
  ["triggering that is off", { enabled: false }],
  ["triggering that names no channel", { data: "TYPO" }],
  ["triggering with no initiation queue", { initiationQueue: "" }],
])("a sender with %s starts for its work, also after idling, but not once it is stopped", async (_, triggering) => {
  const { sender, sendAndCount } = await route(triggering);
  expect(await sendAndCount()).toBe(1);
  await world.advance(30);
  expect((await world.api.channels.get.query(sender)).state).toBe("inactive");
  expect(await sendAndCount()).toBe(1);

  await world.api.channels.stop.mutate(sender);
  expect(await sendAndCount()).toBe(0);
});

test("triggering on depth still makes a sender wait for that many", async () => {
  const { sendAndCount } = await route({ type: "depth", depth: 2 });
  expect([await sendAndCount(), await sendAndCount()]).toEqual([0, 2]);
});

test("an idle sender starts after a restart, as does one that an earlier release left inactive with work", async () => {
  const [idle, left] = [await route(null), await route({ type: "depth", depth: 9 })];
  await idle.sendAndCount();
  await world.advance(30);
  expect(await left.sendAndCount()).toBe(0);
  const { pool } = world.services;
  await pool.query(
    `update definition set settings = (settings::jsonb || '{"triggering": null}')::json where kind = 'queue' and name = $1`,
    [left.far],
  );
  await world.restart();
  await world.services.pool.query(await readFile("prisma/migrations/0015_channels_with_work/migration.sql", "utf8"));

  expect(await idle.sendAndCount()).toBe(1);
  expect(await world.depth("orders", left.far)).toBe(1);
});

import { expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";

const TABLES = ["definition", "queue_state", "delivery", "message", "event", "rule_version"];

/** Gives a way back to this moment, as when a standby that has got no further is promoted. */
async function rememberNow({ services: { pool } }: World): Promise<() => Promise<unknown>> {
  await pool.query(
    ["tenant", ...TABLES].map((table) => `create table past_${table} as select * from ${table};`).join(""),
  );
  const restore = [
    ...TABLES.toReversed().map((table) => `delete from ${table}`),
    ...TABLES.map((table) => `insert into ${table} select * from past_${table}`),
    "update tenant t set settings_version = p.settings_version from past_tenant p where p.id = t.id",
  ];
  return () => pool.query(restore.join(";"));
}

test("a process follows a database that has lost a change of settings", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.runUntilIdle();
  const goBack = await rememberNow(world);
  await world.api.queues.patch.mutate({ name: "q", putEnabled: false });
  await world.queue("lost");
  await world.runUntilIdle();

  await goBack();

  await world.put("q", "accepted");
  await expect(world.put("lost", "refused")).rejects.toThrow("lost");
  expect(await world.depth("q")).toBe(1);
});

test("a lane follows a database that has lost commits, whatever has been given the same numbers since", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q" });
  world.receiver.answer("hold", "hold");
  await world.put("q", "kept");
  const kept = await world.receiver.received(1);
  const goBack = await rememberNow(world);
  await world.put("q", "lost");
  const lost = await world.receiver.received(2);

  await goBack();
  await world.put("q", "takes its number");
  for (const { response } of [lost, kept]) response.end();
  await world.runUntilIdle();

  expect([world.receiver.bodies, await world.depth("q")]).toEqual([["kept", "lost", "takes its number"], 0]);
});

test("the receipt of a lease that was lost does not remove another message", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.runUntilIdle();
  const goBack = await rememberNow(world);
  await world.put("q", "lost");
  const [lost] = await world.receive("q");

  await goBack();
  await world.put("q", "other");
  await world.receive("q");

  await expect(world.ack("q", lost)).rejects.toThrow("stale");
});

import { expect, test } from "vitest";
import { execute, onDatabase } from "../../../test/test-database.ts";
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

/** Runs SQL as a superuser, to replace the function by which processes know one database server from another. */
function asSuperuser(databaseUrl: string, sql: string): Promise<unknown> {
  return execute(onDatabase(`${process.env.SIGNALBOX_TEST_DATABASE_URL}`, new URL(databaseUrl).pathname), sql);
}

const startedIn = (year: number): string =>
  `create or replace function pg_catalog.pg_postmaster_start_time() returns timestamptz stable return '${year}-01-01'::timestamptz`;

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

test("a pass that began before a failover makes no forward ahead of an earlier one that the failover undid", async () => {
  const setAside = "alter function pg_catalog.pg_postmaster_start_time rename to real_start_time";
  await using world = await createWorld({ prepare: (url) => asSuperuser(url, `${setAside}; ${startedIn(2001)}`) });
  await world.webhookTrigger({ queue: "q" });
  await world.queue("copies");
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["copies"] } });
  await world.api.triggers.patch.mutate({ name: "q", rules: ["q", "copy"] });
  world.receiver.answer("hold", "hold");
  await world.put("q", { body: "first", group: "g" }, { body: "second", group: "g" });
  const first = await world.receiver.received(1);
  const goBack = await rememberNow(world);
  first.response.end();
  const second = await world.receiver.received(2);

  await asSuperuser(world.databaseUrl, startedIn(2002));
  await goBack();
  second.response.end();
  await world.runUntilIdle();

  expect((await world.drain("copies")).map(({ body }) => body)).toEqual(["first", "second"]);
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

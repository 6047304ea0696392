import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { signedIn } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";

const MIB = 2 ** 20;

/** Stands in for the statement timeout, which a real backlog meets only at gigabytes. */
async function failDeletionsOver(world: World, bytes: number) {
  await world.services.pool.query(`
    create or replace function refuse_much() returns trigger language plpgsql as $$ begin
      if (select sum(octet_length(body)) from gone) > ${bytes} then raise query_canceled; end if;
      return null;
    end $$;
    create or replace trigger refuse_much after delete on message referencing old table as gone
      for each statement execute function refuse_much()`);
}

/** Random, so that they are stored at their full size. */
async function putLarge(world: World, count: number) {
  const body = randomBytes(2 * MIB);
  for (let put = 0; put < count; put++) await world.rest("POST", "/v1/queues/scans/messages", body);
}

test("large bodies that pass their retention together are deleted a few at a time", async () => {
  await using world = await createWorld();
  await world.queue("scans", { retentionSeconds: 0 });
  await putLarge(world, 12);
  await world.api.recovery.purge.mutate({ name: "scans" });
  await failDeletionsOver(world, 20 * MIB);

  await world.advance(60);

  expect(await world.services.prisma.message.count()).toBe(0);
});

test("so are those that a peek trigger had kept past their retention", async () => {
  await using world = await createWorld();
  await world.queue("scans", { retentionSeconds: 0 });
  await world.webhookTrigger({ queue: "scans", processing: "peek", endpoint: { paused: true } });
  await putLarge(world, 12);
  await world.drain("scans");
  await world.advance(60);
  expect(await world.services.prisma.retentionHold.count()).toBe(12);
  await failDeletionsOver(world, 20 * MIB);

  await world.api.endpoints.patch.mutate({ name: "scans", paused: false });
  await world.advance(600);

  expect(await world.services.prisma.message.count()).toBe(0);
});

test("so are those of a tenant that is deleted", async () => {
  await using world = await createWorld();
  const { operator } = (await signedIn(world, "owner", { operator: true })).api;
  await world.queue("scans");
  await putLarge(world, 12);
  await failDeletionsOver(world, 20 * MIB);

  await operator.deleteTenant.mutate({ name: "acme" });
  await world.runUntilIdle();

  expect(await world.services.prisma.tenant.count()).toBe(0);
});

test("the operator sees how far retention is behind, while it fails and while no worker runs", async () => {
  const token = "the operator's long token";
  await using world = await createWorld({ env: { SIGNALBOX_METRICS_TOKEN: token } });
  const { operator } = (await signedIn(world, "owner", { operator: true })).api;
  const lagAfter = async (seconds: number) => {
    await world.advance(seconds);
    const { body } = await world.rest("GET", "/metrics", undefined, { authorization: `Bearer ${token}` });
    return Number(/^signalbox_retention_lag_seconds (.+)$/m.exec(body)?.[1]);
  };
  await world.queue("scans", { retentionSeconds: 100 });
  await world.put("scans", "one");
  await world.drain("scans");
  await failDeletionsOver(world, 0);

  expect(await lagAfter(60)).toBe(0);
  expect(await lagAfter(940)).toBe(900);
  expect(await operator.retention.query({})).toEqual({ lagSeconds: 900, behind: true });

  await failDeletionsOver(world, MIB);
  expect(await lagAfter(60)).toBe(0);
  expect(await operator.retention.query({})).toEqual({ lagSeconds: 0, behind: false });

  await world.restart("web");
  expect(await lagAfter(600)).toBe(600);
});

import { expect, test } from "vitest";
import { changeTenant } from "../server/catalog/change-tenant.ts";
import type { Quotas } from "../server/identity/tenants/quotas.ts";
import { numbered } from "./recovery.ts";
import type { TenantClient } from "./tenant-client.ts";
import { createWorld, type World } from "./world.ts";

async function threeProcesses(world: World, quotas: Partial<Quotas>): Promise<TenantClient[]> {
  await world.queue("orders");
  await changeTenant(world.services, "test", { name: "acme", quotas });
  const processes = [world, await world.addProcess("web"), await world.addProcess("web")];
  // A process learns a tenant's quotas with the tenant's first request.
  for (const process of processes) await process.depth("orders");
  return processes;
}

/** Puts the batch through each process in turn, until all refuse it. Gives how many messages were accepted. */
async function putUntilRefused(world: World, processes: TenantClient[], bodies: string[]): Promise<number> {
  const messages = bodies.map((body) => ({ body }));
  const accepting: TenantClient[] = [];
  for (const process of processes) {
    const { status } = await process.rest("POST", "/v1/queues/orders/messages/batch", { messages });
    expect([201, 429]).toContain(status);
    if (status === 201) accepting.push(process);
    await Promise.all(world.servers.map(({ services }) => services.activity.idle()));
  }
  return accepting.length && accepting.length * bodies.length + (await putUntilRefused(world, accepting, bodies));
}

test("three processes together accept a tenant's put rate, and not three times that", async () => {
  await using world = await createWorld();
  const processes = await threeProcesses(world, { putsPerSecond: 100 });

  let accepted = 0;
  for (let second = 0; second < 5; second++) {
    accepted += await putUntilRefused(world, processes, numbered(10));
    world.clock.advance(1000);
  }

  // Each of the other two can let in one batch before it hears that the quota is used.
  expect(accepted).toBeGreaterThanOrEqual(500);
  expect(accepted).toBeLessThanOrEqual(520);
});

test("one process among three can use the whole put rate", async () => {
  await using world = await createWorld();
  await threeProcesses(world, { putsPerSecond: 100 });

  expect(await putUntilRefused(world, [world], numbered(10))).toBe(100);
});

test("a raised put rate forgives what was owed under the old one", async () => {
  await using world = await createWorld();
  const processes = await threeProcesses(world, { putsPerSecond: 1 });
  await putUntilRefused(world, processes, numbered(1000));

  await changeTenant(world.services, "test", { name: "acme", quotas: { putsPerSecond: 100 } });
  await world.depth("orders");

  expect(await putUntilRefused(world, [world], numbered(10))).toBe(100);
});

test("three processes together stop near a tenant's stored bytes, with no time passing", async () => {
  await using world = await createWorld();
  const processes = await threeProcesses(world, { storedBytes: 30_000 });

  const accepted = await putUntilRefused(world, processes, ["x".repeat(1000)]);

  expect(accepted).toBeGreaterThanOrEqual(29);
  expect(accepted).toBeLessThanOrEqual(36);
});

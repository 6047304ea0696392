import { expect, test } from "vitest";
import type { Received } from "../../../test/receiver.ts";
import { numbered } from "../../../test/webhook-checks.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeTenant } from "../../catalog/change-tenant.ts";
import type { Services } from "../../interfaces/api/services.ts";

const name = "orders";

/** Calls from one chosen process, which a put could not choose: any process may take a queue's lane. */
async function callFrom({ dispatcher, activity, catalogs }: Services, world: World, bodies: string[]) {
  const endpoint = (await catalogs.fresh(world.scope.tenantId)).get("endpoint", { name });
  const call = { endpoint, headers: {}, resumed: true, wantResponse: false, abandoned: () => false };
  const send = (id: string) => {
    activity.begin();
    return dispatcher
      .send({ ...call, webhookId: id, messageId: id, body: Buffer.from(id) })
      .finally(() => activity.end());
  };
  return { outcomes: Promise.all(bodies.map(send)) };
}

async function twoProcesses(world: World, endpoint: object) {
  await world.addProcess();
  await world.webhookTrigger({ queue: name, endpoint });
  return world.servers.map(({ services }) => services) as [Services, Services];
}

const answer = ({ response }: Received) => response.end();

test.each([1, 3])("a concurrency limit of %i holds across two processes, and both finish", async (concurrencyLimit) => {
  await using world = await createWorld();
  const processes = await twoProcesses(world, { concurrencyLimit });
  const { receiver } = world;
  let [answered, most] = [0, 0];
  receiver.respond = () => {
    most = Math.max(most, receiver.requests.length - answered);
    return "hold";
  };

  const sent = await Promise.all(processes.map((services, n) => callFrom(services, world, numbered(150, `${n}:`))));
  for (; answered < 300; answered++) {
    // While both have calls to spare, none is answered until every slot is in use.
    if (answered < 100) await receiver.received(answered + concurrencyLimit);
    const oldest = await receiver.received(answered + 1);
    // A round trip in which a call over the limit could arrive.
    await world.services.pool.query("select 1");
    answer(oldest);
  }
  const outcomes = (await Promise.all(sent.map(({ outcomes }) => outcomes))).flat();

  expect(outcomes.filter(({ kind }) => kind === "delivered")).toHaveLength(300);
  expect(most).toBe(concurrencyLimit);
});

test("a process that always has calls gives the only slot to another in turn", async () => {
  await using world = await createWorld();
  const [busy, other] = await twoProcesses(world, { concurrencyLimit: 1 });
  world.receiver.respond = () => "hold";
  await callFrom(busy, world, numbered(20, "busy "));
  await world.receiver.received(1);
  await callFrom(other, world, ["other"]);

  for (let count = 1; count <= 20; count++) {
    const request = await world.receiver.received(count);
    if (request.text === "other") break;
    await other.activity.idle();
    world.clock.advance(1000);
    answer(request);
  }

  expect(world.receiver.bodies).toContain("other");
});

test("a rate limit holds across two processes, which take turns", async () => {
  await using world = await createWorld();
  const processes = await twoProcesses(world, { rateLimit: 2 });
  for (const [n, services] of processes.entries()) await callFrom(services, world, numbered(10, `${n}:`));

  for (let tick = 1; tick <= 8; tick++) {
    await world.advance(0.5);
    expect(world.receiver.requests).toHaveLength(tick + 1);
  }
  expect(world.receiver.bodies.filter((body) => body.startsWith("1:")).length).toBeGreaterThanOrEqual(4);
});

test("messages over a rate limit wait at no cost, and all go when it is lifted", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, endpoint: { rateLimit: 100, retry: { delaysSeconds: [] } } });
  await world.put(name, ...numbered(1000));

  for (let tick = 0; tick < 60; tick++) await world.advance(0.05);
  expect(world.receiver.requests.length).toBeGreaterThan(280);
  expect(world.receiver.requests.length).toBeLessThanOrEqual(305);
  await world.api.endpoints.patch.mutate({ name, rateLimit: null });
  await world.runUntilIdle();

  expect(world.receiver.bodies.toSorted()).toEqual(numbered(1000).toSorted());
});

test("pausing sends back the calls that wait for a slot", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, endpoint: { concurrencyLimit: 1 } });
  world.receiver.answer("hold");
  await world.put(name, "first", "second");
  const first = await world.receiver.received(1);

  await world.api.endpoints.patch.mutate({ name, paused: true });
  answer(first);
  await world.advance(60);

  expect(world.receiver.bodies).toEqual(["first"]);
  expect(await world.depth(name)).toBe(1);
});

test("a hanging endpoint does not fill the lane that it shares with a healthy one", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, name: "hangs", conditions: ["text != 'healthy'"] });
  await world.webhookTrigger({ queue: name, name: "healthy", conditions: ["text == 'healthy'"] });
  world.receiver.respond = ({ path }) => (path === "/hangs" ? "hold" : 200);
  for (let batch = 0; batch < 3; batch++) await world.put(name, ...numbered(1000));
  await world.put(name, "healthy");
  await world.receiver.received(128);

  world.clock.advance(1000);

  expect((await world.receiver.received(129)).text).toBe("healthy");
});

test("a tenant's hanging endpoints stay within its quota, and starve neither its healthy one nor another tenant", async () => {
  await using world = await createWorld();
  const neighbour = await world.addTenant("neighbour");
  await world.services.prisma.tenant.update({
    where: { id: world.scope.tenantId },
    data: { quotas: { callsInFlight: 40 }, settingsVersion: { increment: 1 } },
  });
  world.receiver.respond = ({ path }) => (path.startsWith("/hangs") ? "hold" : 200);
  for (const [earlier, queue] of numbered(5, "hangs").entries()) {
    await world.webhookTrigger({ queue });
    await world.put(queue, ...numbered(200));
    // The first takes three quarters of the quota, and each later one a single call.
    await world.receiver.received(30 + earlier);
  }
  await world.webhookTrigger({ queue: "healthy" });
  await neighbour.webhookTrigger({ queue: "neighbour" });

  await world.put("healthy", ...numbered(100));
  await neighbour.put("neighbour", ...numbered(100));
  await world.receiver.received(30 + 4 + 200);

  const paths = Object.groupBy(world.receiver.requests, ({ path }) => path.replace(/\d/, ""));
  expect([paths["/hangs"]?.length, paths["/healthy"]?.length, paths["/neighbour"]?.length]).toEqual([34, 100, 100]);
});

test("a tenant's quota of calls in flight holds across two processes, and each gets a part", async () => {
  await using world = await createWorld();
  await changeTenant(world.services, "test", { name: "acme", quotas: { callsInFlight: 32 } });
  const [first, second] = await twoProcesses(world, {});
  world.receiver.respond = () => "hold";
  await callFrom(first, world, numbered(100));
  await world.receiver.received(24);

  await callFrom(second, world, numbered(100));
  // Alone it would make 24 too. It gets the 8 that are left, of which a quarter is kept back.
  const afterRenewal = async (): Promise<number> => {
    world.clock.advance(1000);
    await world.services.pool.query("select 1");
    return world.receiver.requests.length;
  };
  await expect.poll(afterRenewal, { timeout: 60_000 }).toBeGreaterThanOrEqual(24 + 6);

  expect(await afterRenewal()).toBe(24 + 6);
});

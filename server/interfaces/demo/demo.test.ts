import { expect, test } from "vitest";
import { Visitor } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { closeDemoAccount } from "../../identity/operator/demo-account.ts";
import { findTenant } from "../../identity/operator/find-tenant.ts";
import { FULL_ACCESS } from "../../identity/tenants/grants.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { openDemoTenant } from "./open-demo-tenant.ts";
import { startDemo } from "./start-demo.ts";

async function visitDemo(world: World) {
  return world.withToken(FULL_ACCESS, Scope.ofSystem((await findTenant(world.services, "demo")).id, "test"));
}

test("the first order crosses three managers and meets the flaky carrier, and traffic goes on", async () => {
  await using world = await createWorld({
    env: { SIGNALBOX_ALLOW_NETWORKS: "", SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "" },
  });
  const before = await world.api.configuration.export.query({});
  const { tracedId, portalUrl, ...account } = await startDemo(world.services);
  const demo = await visitDemo(world);

  for (let order = 0; order < 26; order++) await world.advance(1.5);

  const { route } = await demo.api.tracing.timeline.query({ id: tracedId });
  expect(route.map(({ from, to }) => `${from} ${to}`)).toEqual(["main HUB", "HUB WAREHOUSE"]);
  expect((await demo.api.inbox.requests.query({ name: "carrier" })).requests.at(-1)?.status).toBe(503);
  for (const name of ["ledger", "billing"])
    expect((await demo.api.inbox.requests.query({ name })).requests).not.toEqual([]);
  expect(await demo.depth("SYSTEM.DEAD.LETTER", "WAREHOUSE")).toBeGreaterThan(0);
  const deliveriesOf = async (name: string) => (await demo.api.subscriptions.deliveries.query({ name })).deliveries;
  expect(await deliveriesOf("moor-outfitters")).toContainEqual(
    expect.objectContaining({ label: "order.paid", status: "delivered" }),
  );
  expect(await deliveriesOf("valley-toys")).toContainEqual(
    expect.objectContaining({ status: "failed", lastStatus: 404 }),
  );
  expect(portalUrl).toMatch(/\/portal.*#/);
  expect((await world.rest("POST", "/api/auth/sign-in/email", account, { origin: world.url })).status).toBe(200);
  expect(await world.api.configuration.export.query({})).toEqual(before);
});

test("traffic stops with the server, and a second start has the same settings and password", async () => {
  await using world = await createWorld();
  const first = await startDemo(world.services);
  const demo = await visitDemo(world);
  const settings = await demo.api.configuration.export.query({});

  await world.restart();
  await world.advance(10);
  expect((await demo.api.queues.get.query({ name: "orders" })).totals.arrived).toBe(1);

  await demo.api.triggers.delete.mutate({ name: "on-order" });
  expect((await startDemo(world.services)).password).toBe(first.password);
  expect(await demo.api.configuration.export.query({})).toEqual(settings);
});

test("somebody's own tenant named demo is left alone", async () => {
  await using world = await createWorld();
  const own = await world.addTenant("demo");

  await expect(startDemo(world.services)).rejects.toThrow('The tenant "demo" was not made by --demo');
  expect((await own.api.monitoring.overview.query({})).totals.queues).toBe(0);
});

test("a rotation of the secret ends the demo's password, and the next start gives another", async () => {
  await using world = await createWorld();
  const signIn = ({ email, password }) => new Visitor(world.url).signIn(email, password);
  const before = await startDemo(world.services);
  expect(await signIn(before)).toBe(200);

  await closeDemoAccount(world.services);
  expect(await signIn(before)).toBe(401);

  await openDemoTenant(world.services, { ...before, password: "from the new secret" });
  expect([await signIn(before), await signIn({ ...before, password: "from the new secret" })]).toEqual([401, 200]);
});

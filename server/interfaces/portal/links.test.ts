import { afterAll, beforeAll, expect, test } from "vitest";
import { newCustomer, openPortal } from "../../../test/portal.ts";
import { TenantClient } from "../../../test/tenant-client.ts";
import { signedIn } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeTenant } from "../../catalog/change-tenant.ts";
import { createToken } from "../../identity/tenants/create-token.ts";
import { FULL_ACCESS } from "../../identity/tenants/grants.ts";
import { revokeToken } from "../../identity/tenants/revoke-token.ts";
import { frameOriginsOf } from "./settings.ts";

let world: World;
let elsewhere: TenantClient;

beforeAll(async () => {
  world = await createWorld();
  elsewhere = await world.addProcess("web");
  await world.api.topics.put.mutate({ name: "events" });
});
afterAll(() => world[Symbol.asyncDispose]());

const holding = (token: string, through: TenantClient = world): TenantClient =>
  new TenantClient(() => through.url, token, world.receiver);

/** In both processes, which must agree. */
async function works({ token }: { token: string }): Promise<boolean> {
  const [here, there] = await Promise.all([world, elsewhere].map((it) => holding(token, it).rest("GET", "/v1/portal")));
  expect(there?.status).toBe(here?.status);
  if (here?.status === 200) return true;
  expect(here?.body).toMatchObject({ status: 401, detail: "This link has expired or is not valid. Get a new one." });
  return false;
}

test("three requests make a link, whose address has no name, and has the token only in its fragment", async () => {
  const tenant = await world.addTenant("fresh");
  await tenant.rest("PUT", "/v1/topics/orders", {});
  await tenant.rest("PUT", "/v1/customers/shop", { displayName: "The Shop" });
  const { status, body } = await tenant.rest("POST", "/v1/customers/shop/portal", {});

  expect(status).toBe(201);
  expect(body.url).toMatch(new RegExp(`^${world.url}/portal/prt_[0-9a-f]{24}#${body.token}$`));
  expect(Date.parse(body.expiresAt) - world.clock.now()).toBe(3_600_000);
  const session = await holding(body.token).rest("GET", "/v1/portal");
  expect(session.body).toEqual({
    branding: { name: "", logo: null, colour: null },
    customer: "The Shop",
    readOnly: false,
    expiresAt: body.expiresAt,
  });
  expect(session.headers.has("set-cookie")).toBe(false);
  const { prisma } = world.services;
  const stored = [await prisma.portalLink.findMany(), await prisma.auditEntry.findMany({ omit: { id: true } })];
  expect(JSON.stringify(stored)).not.toContain(body.token);
});

test("a link needs its topic named only if there are several, and the refusal names them", async () => {
  const tenant = await world.addTenant("several");
  await tenant.api.customers.put.mutate({ name: "shop" });
  const link = async (options: object) => (await tenant.rest("POST", "/v1/customers/shop/portal", options)).body;
  await tenant.api.subscriptions.put.mutate({
    name: "ops",
    topic: "SYSTEM.EVENTS",
    webhook: { url: world.receiver.url },
  });
  expect((await link({})).detail).toBe("There is no topic that a customer can subscribe to. Make one first.");
  await tenant.api.topics.put.mutate({ name: "orders" });
  expect((await link({})).topic).toBe("orders");
  await tenant.api.topics.put.mutate({ name: "stock" });

  expect(await link({})).toMatchObject({ field: "topic", detail: expect.stringContaining('"orders", "stock".') });
  expect((await link({ topic: "stock", theme: "dark" })).url).toContain("?theme=dark#");
  expect((await link({ topic: "SYSTEM.EVENTS" })).code).toBe("invalid_reference");
  expect((await link({ topic: "stock", expiresInSeconds: 604_801 })).field).toBe("expiresInSeconds");
});

test("a link expires", async () => {
  await world.api.customers.put.mutate({ name: "brief" });
  const link = await openPortal(world, "brief", { expiresInSeconds: 60 });
  world.clock.advance(59_000);
  expect(await works(link)).toBe(true);
  world.clock.advance(1000);
  expect(await works(link)).toBe(false);
  expect((await world.api.portalAdmin.links.query({ name: "brief" })).links).toEqual([]);
});

test("one link or all of a customer's are revoked at once, in every process", async () => {
  const bystander = await newCustomer(world, "bystander");
  const second = await newCustomer(world, "revoked");
  const first = await world.api.portalAdmin.createLink.mutate({ name: "revoked" });
  expect([await works(first), await works(second)]).toEqual([true, true]);
  expect((await world.rest("DELETE", `/v1/customers/bystander/portal?id=${first.id}`)).status).toBe(404);

  expect((await world.rest("DELETE", `/v1/customers/revoked/portal?id=${first.id}`)).body).toEqual({ revoked: 1 });
  expect([await works(first), await works(second)]).toEqual([false, true]);
  expect((await world.rest("GET", "/v1/customers/revoked/portal")).body.links).toHaveLength(1);
  await world.rest("DELETE", "/v1/customers/revoked/portal");
  expect([await works(second), await works(bystander)]).toEqual([false, true]);
});

test("a link ends with its customer, also if another gets the name, and while the tenant is suspended", async () => {
  const link = await newCustomer(world, "leaver");
  await changeTenant(world.services, "test", { name: "acme", suspended: true });
  expect(await works(link)).toBe(false);
  await changeTenant(world.services, "test", { name: "acme", suspended: false });
  expect(await works(link)).toBe(true);

  await world.api.customers.delete.mutate({ name: "leaver" });
  expect(await works(link)).toBe(false);
  expect(await works(await newCustomer(world, "leaver"))).toBe(true);
  expect(await works(link)).toBe(false);
});

test("a link outlives neither the token nor the member that made it", async () => {
  await world.api.customers.put.mutate({ name: "kept" });
  const expiresAt = new Date(world.clock.now() + 120_000);
  const maker = await createToken(world.services, world.scope, { name: "brief", grants: FULL_ACCESS, expiresAt });
  const byToken = await holding(maker.token).api.portalAdmin.createLink.mutate({ name: "kept" });
  const byMember = await (await signedIn(world, "developer")).api.portalAdmin.createLink.mutate({ name: "kept" });
  expect(byToken.expiresAt).toBe(expiresAt.toISOString());
  expect([await works(byToken), await works(byMember)]).toEqual([true, true]);

  await revokeToken(world.services, world.scope, maker.id);
  await world.services.prisma.membership.updateMany({ data: { role: "viewer" } });
  expect([await works(byToken), await works(byMember)]).toEqual([false, false]);
  expect((await world.api.portalAdmin.links.query({ name: "kept" })).links).toEqual([]);
});

test("branding reaches the customer, and only the portal's own address gets the listed origins", async () => {
  const customer = await newCustomer(world, "branded");
  const branding = { name: "Acme Pay", logo: "data:image/png;base64,AAAA", colour: "#ffd400" };
  await world.rest("PATCH", "/v1/portal-settings", branding);
  const frameOrigins = ["https://app.example.com", "http://localhost:3000"];
  expect((await world.rest("PATCH", "/v1/portal-settings", { frameOrigins })).body).toEqual({
    ...branding,
    frameOrigins,
  });
  expect((await customer.api.portal.session.query({})).branding).toEqual(branding);

  const { pathname } = new URL((await world.api.portalAdmin.createLink.mutate({ name: "branded" })).url);
  expect(await frameOriginsOf(world.services, `${pathname}?theme=dark`)).toEqual(frameOrigins);
  for (const other of ["/portal/prt_0", `${pathname}/../../t/acme`, `/t/acme?next=${pathname}`])
    expect(await frameOriginsOf(world.services, other), other).toEqual([]);
  for (const origin of ["*", "https://*.example.com", "https://a.example/", "https://a.example; script-src *"])
    expect((await world.rest("PATCH", "/v1/portal-settings", { frameOrigins: [origin] })).body.field).toBe(
      "frameOrigins.0",
    );
});

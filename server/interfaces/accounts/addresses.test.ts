import { afterAll, beforeAll, expect, test } from "vitest";
import { signedIn, Visitor } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;

beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

/** Where a browser that opens the address is sent. */
async function leadsTo({ headers }: Visitor, address: string): Promise<string | null> {
  const asBrowser = { ...headers, accept: "text/html,*/*" };
  return (await fetch(world.url + address, { headers: asBrowser, redirect: "manual" })).headers.get("location");
}

test("an address without a tenant leads to a person's only one, and asks somebody who has several", async () => {
  const person = await signedIn(world, "owner", { operator: true });
  expect(await leadsTo(person, "/")).toBe("/t/acme");
  expect(await leadsTo(person, "/queues/a%2Fb?tab=settings")).toBe("/t/acme/queues/a%2Fb?tab=settings");

  await person.api.accounts.createTenant.mutate({ name: "eu/100%" });
  expect(await leadsTo(person, "/")).toBe("/tenants");
  expect(await leadsTo(person, "/queues/orders")).toBe("/tenants?page=%2Fqueues%2Forders");
});

test("an old link's tenant is kept, whoever opens it, and any other waits for them to sign in", async () => {
  const member = await signedIn(world, "viewer");
  const stranger = new Visitor(world.url);
  for (const visitor of [member, stranger]) {
    expect(await leadsTo(visitor, "/queues/orders?manager=EDGE&tenant=eu%2F100%25")).toBe(
      "/t/eu%2F100%25/queues/orders?manager=EDGE",
    );
  }
  expect(await leadsTo(stranger, "/queues")).toBe("/sign-in?next=%2Fqueues");
});

test("an export that a browser is refused leads to a page, and a program still gets the problem", async () => {
  const address = "/v1/audit/export?tenant=acme&format=csv&search=token";
  const page = "/t/acme/settings?tab=audit&search=token";
  const admin = await signedIn(world, "admin");
  expect(await leadsTo(admin, address)).toBeNull();
  expect(await leadsTo(await signedIn(world, "developer"), address)).toBe(page);

  await admin.auth("sign-out");
  expect(await leadsTo(admin, address)).toBe(`/sign-in?${new URLSearchParams({ next: page, ended: "1" })}`);
  expect((await admin.get(address)).status).toBe(401);
});

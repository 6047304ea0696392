import { expect, test } from "vitest";
import { TenantClient } from "../../../test/tenant-client.ts";
import { refused, signedIn, tokenIn, type Visitor } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { createToken } from "../tenants/create-token.ts";
import { FULL_ACCESS } from "../tenants/grants.ts";
import { Scope } from "../tenants/scope.ts";
import { createInvitation } from "./invitations.ts";
import { addMember } from "./members.ts";

const idOf = async ({ api }: Visitor): Promise<string> => (await api.accounts.whoami.query({})).actor.id;

async function tokenOf(world: World, maker: Visitor, name: string, url = world.url) {
  const { id, token } = await maker.api.accounts.tokens.create.mutate({ name });
  const client = new TenantClient(() => url, token, world.receiver);
  return { id, client, status: async () => (await client.rest("GET", "/v1/whoami")).status };
}

test.each(["demoted", "removed"])("a %s developer's tokens end in every process, but for those kept", async (how) => {
  await using world = await createWorld();
  const [admin, developer] = [await signedIn(world, "admin"), await signedIn(world, "developer")];
  const { url } = await world.addProcess("web");
  const laptop = await tokenOf(world, developer, "laptop", url);
  const shop = await tokenOf(world, developer, "shop", url);
  const others = await tokenOf(world, admin, "laptop", url);
  await laptop.client.queue("orders");
  const { withdrawals, setRole, remove } = admin.api.accounts.members;
  const id = await idOf(developer);
  const change = (keepTokens: string[]) =>
    how === "removed" ? remove.mutate({ id, keepTokens }) : setRole.mutate({ id, role: "viewer", keepTokens });

  const shown = await withdrawals.query({ id, role: how === "removed" ? null : "viewer" });
  expect(shown.tokens.map((token) => token.id).sort()).toEqual([laptop.id, shop.id].sort());
  await expect(change([others.id])).rejects.toMatchObject({ data: { problem: { field: "keepTokens" } } });
  expect(await laptop.status()).toBe(200);
  await change([shop.id]);

  expect((await laptop.client.rest("DELETE", "/v1/queues/orders")).status).toBe(401);
  expect((await laptop.client.rest("POST", "/v1/queues/orders/messages", "x")).status).toBe(401);
  expect([await shop.status(), await others.status()]).toEqual([200, 200]);
  expect((await admin.api.accounts.audit.query({ limit: 2 })).entries).toMatchObject([
    { action: how === "removed" ? "member.removed" : "member.updated", after: { keptTokens: [shop.id] } },
    { action: "token.revoked", subject: "laptop", before: { id: laptop.id, createdBy: "developer@example.com" } },
  ]);
});

test("an admin who becomes a developer keeps their tokens and loses their invitations, and leaving ends the tokens", async () => {
  await using world = await createWorld();
  const [owner, admin] = [await signedIn(world, "owner"), await signedIn(world, "admin")];
  const token = await tokenOf(world, admin, "laptop");
  await admin.api.accounts.members.invite.mutate({ email: "new@example.com", role: "admin" });
  const change = { id: await idOf(admin), role: "developer" } as const;

  expect(await owner.api.accounts.members.withdrawals.query(change)).toEqual({
    permissions: ["admin"],
    tokens: [],
    credentials: [],
    invitations: [{ email: "new@example.com", role: "admin" }],
  });
  await owner.api.accounts.members.setRole.mutate(change);
  expect(await token.status()).toBe(200);
  expect((await owner.api.accounts.audit.query({ search: "invitation.withdrawn" })).entries).toMatchObject([
    { subject: "new@example.com", actor: { name: "owner@example.com" }, before: { role: "admin" } },
  ]);

  await admin.api.accounts.members.leave.mutate({ name: "acme" });
  expect(await token.status()).toBe(401);
});

test("the channel credentials that a member or their tokens issued end with them, but for those kept", async () => {
  await using world = await createWorld();
  const [owner, developer] = [await signedIn(world, "owner"), await signedIn(world, "developer")];
  const { client } = await tokenOf(world, developer, "laptop");
  await world.api.channels.put.mutate({ name: "in", type: "receiver" });
  const issue = async ({ api }, description: string): Promise<string> =>
    (await api.channels.issueCredential.mutate({ name: "in", queues: ["*"], description })).id;
  const left = async () => (await world.api.channels.get.query({ name: "in" })).credentials.map((it) => it.description);
  await issue(developer, "by hand");
  await issue(client, "by token");
  await issue(owner, "another's");
  const keepCredentials = [await issue(developer, "kept")];
  const { withdrawals, remove } = owner.api.accounts.members;
  const id = await idOf(developer);

  const { credentials } = await withdrawals.query({ id });
  expect(credentials.map((it) => it.description)).toEqual(["by hand", "by token", "kept"]);
  await expect(remove.mutate({ id, keepTokens: ["tok_unknown"] })).rejects.toMatchObject(refused("invalid_request"));
  expect(await left()).toHaveLength(4);
  await remove.mutate({ id, keepCredentials });

  expect(await left()).toEqual(["another's", "kept"]);
});

test("a request that was let in just before a demotion makes no token and no invitation after it", async () => {
  await using world = await createWorld();
  const [owner, admin] = [await signedIn(world, "owner"), await signedIn(world, "admin")];
  const id = await idOf(admin);
  const letIn = Scope.ofMember(world.scope.tenantId, { id, email: "admin@example.com" }, "admin");

  await owner.api.accounts.members.setRole.mutate({ id, role: "viewer" });

  const forbidden = { code: "forbidden" };
  const token = { name: "late", grants: FULL_ACCESS, expiresAt: null };
  await expect(createToken(world.services, letIn, token)).rejects.toMatchObject(forbidden);
  const invitee = { email: "late@example.com", role: "admin" } as const;
  await expect(createInvitation(world.services, letIn, invitee)).rejects.toMatchObject(forbidden);
});

test("a removed member cannot come back by an invitation that they never needed", async () => {
  await using world = await createWorld();
  await world.addTenant("other");
  const [owner, guest] = [await signedIn(world, "owner"), await signedIn(world, "admin", { tenant: "other" })];
  const person = { id: await idOf(guest), email: "admin@example.com" };
  const { link } = await owner.api.accounts.members.invite.mutate({ email: person.email, role: "admin" });
  await addMember(world.services, world.services.prisma, world.scope, person, "admin");

  await owner.api.accounts.members.remove.mutate({ id: person.id });

  await expect(guest.api.accounts.entry.join.mutate({ token: tokenIn(link) })).rejects.toMatchObject(
    refused("not_found"),
  );
});

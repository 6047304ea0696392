import { expect, test } from "vitest";
import { TenantClient } from "../../../test/tenant-client.ts";
import { refused, signedIn } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";
import { queuePermissions } from "../tenants/grants.ts";

test("a token says who it is, shows its last use, and expires", async () => {
  await using world = await createWorld();
  const { tokens } = (await signedIn(world, "developer")).api.accounts;
  const grants = [{ queues: "orders.*", permissions: ["send" as const] }];
  const { token } = await tokens.create.mutate({ name: "shop", grants, expiresInDays: 1 });
  const shop = new TenantClient(() => world.url, token, world.receiver);

  expect((await tokens.list.query({})).tokens).toMatchObject([{ name: "shop", lastUsedAt: null }]);
  expect((await shop.rest("GET", "/v1/whoami")).body).toMatchObject({
    tenant: "acme",
    actor: { name: "shop" },
    grants,
  });
  await world.advance(86_400);
  expect((await tokens.list.query({})).tokens).toMatchObject([{ lastUsedAt: expect.any(String) }]);
  expect((await shop.rest("GET", "/v1/whoami")).body).toMatchObject({
    status: 401,
    detail: "The API token has expired.",
  });
});

test("a developer cannot revoke another's token, and an admin can", async () => {
  await using world = await createWorld();
  const developer = await signedIn(world, "developer");
  const admin = await signedIn(world, "admin");
  const id = (await world.api.accounts.whoami.query({})).actor.id;

  await expect(developer.api.accounts.tokens.revoke.mutate({ id })).rejects.toMatchObject(refused("not_found"));
  expect(await admin.api.accounts.tokens.revoke.mutate({ id })).toMatchObject({ deleted: true });
});

test("revoking works at once in another process, and ends a receive that waits there", async () => {
  await using world = await createWorld();
  const owner = await signedIn(world, "owner");
  const there = await world.addProcess("web");
  await world.queue("orders");
  await world.queue("quiet");
  await there.put("orders", "before");
  const waits = new Promise((resolve) => world.servers[1]?.services.committer.observe(resolve));
  const waiting = there.rest("POST", "/v1/queues/quiet/receive", { waitSeconds: 60 });
  await waits;

  await owner.api.accounts.tokens.revoke.mutate({ id: (await world.api.accounts.whoami.query({})).actor.id });
  expect((await there.rest("POST", "/v1/queues/orders/messages", "after")).status).toBe(401);
  expect((await there.rest("GET", "/v1/queues")).status).toBe(401);
  expect((await waiting).status).toBe(401);
});

test("a token cannot get round its limits by a trigger, forward, replyTo, alias, backout queue, replay or timeline", async () => {
  await using world = await createWorld();
  await world.queue("payroll");
  await world.queue("own.in");
  await world.queue("own.alias", { type: "alias", target: "payroll" });
  await world.api.rules.put.mutate({ name: "in", action: { type: "forward", queues: ["payroll"] } });
  await world.api.rules.put.mutate({ name: "out", action: { type: "forward", queues: ["own.in"] } });
  await world.api.rules.put.mutate({ name: "via-alias", action: { type: "forward", queues: ["own.alias"] } });
  const [id] = await world.put("payroll", "salaries");
  const narrow = await world.withToken([{ queues: "own.*", permissions: [...queuePermissions] }]);

  const attempts: Parameters<typeof narrow.rest>[] = [
    ["PUT", "/v1/triggers/watch", { queue: "payroll", processing: "peek", rules: ["out"] }],
    ["PUT", "/v1/triggers/forward", { queue: "own.in", rules: ["in"] }],
    ["PUT", "/v1/triggers/forward-by-alias", { queue: "own.in", rules: ["via-alias"] }],
    ["PUT", "/v1/rules/out", { action: { type: "forward", queues: ["payroll"] } }],
    ["POST", "/v1/queues/own.in/messages?replyTo=payroll", "hello"],
    ["POST", "/v1/queues/own.in/messages?replyTo=own.alias", "hello"],
    ["PUT", "/v1/queues/own.door", { type: "alias", target: "payroll" }],
    ["PUT", "/v1/queues/own.back", { backoutQueue: "payroll" }],
    ["PUT", "/v1/queues/own.back-by-alias", { backoutQueue: "own.alias" }],
    ["PUT", "/v1/queues/own.bell", { triggering: { type: "every", initiationQueue: "payroll" } }],
    ["POST", "/v1/queues/own.alias/messages", "hello"],
    ["POST", "/v1/queues/own.alias/receive", {}],
    ["GET", "/v1/queues/own.alias/messages"],
    ["POST", "/v1/queues/payroll/replay", { from: "2000-01-01T00:00:00Z" }],
    ["POST", "/v1/queues/own.alias/replay", { from: "2000-01-01T00:00:00Z" }],
    ["GET", `/v1/messages/${id}`],
    ["GET", `/v1/messages/${id}/timeline`],
  ];
  const allowed = [];
  for (const attempt of attempts) {
    const { status } = await narrow.rest(...attempt);
    if (status !== 403 && status !== 404) allowed.push(`${attempt[1]} ${status}`);
  }
  expect(allowed).toEqual([]);
  expect((await narrow.rest("POST", "/v1/queues/own.in/messages", "hello")).status).toBe(201);
  expect((await world.drain("payroll")).map(({ body }) => body)).toEqual(["salaries"]);
});

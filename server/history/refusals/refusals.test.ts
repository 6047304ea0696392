import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { signalbox } from "../../../test/command-line.ts";
import { everyRow } from "../../../test/every-row.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { signedIn } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeTenant } from "../../catalog/change-tenant.ts";
import { createToken } from "../../identity/tenants/create-token.ts";
import { FULL_ACCESS } from "../../identity/tenants/grants.ts";
import { revokeToken } from "../../identity/tenants/revoke-token.ts";
import { eraseRefusals } from "./erase-refusals.ts";
import type { RefusalQuery, RefusalView } from "./find-refusals.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
  await world.queue("orders");
  await world.queue("full", { maxDepth: 0 });
});
afterAll(() => world[Symbol.asyncDispose]());

async function refusals(query: Partial<RefusalQuery>, as: TenantClient = world): Promise<RefusalView[]> {
  await world.runUntilIdle();
  return (await as.api.refusals.list.query(query)).refusals;
}

test.each<[string, string, Record<string, string>, number, string]>([
  ["a bad option", "orders/messages?priority=high", {}, 400, "priority"],
  ["an unknown coding", "orders/messages", { "content-encoding": "rot13" }, 415, "rot13"],
  ["a missing queue", "ordres/messages", {}, 404, 'Did you mean "orders"'],
  ["a full queue", "full/messages", {}, 429, "full"],
  ["a name that cannot be", "a%00b/messages", {}, 400, "name"],
  ["a batch that is not JSON", "orders/messages/batch", {}, 400, "not valid JSON"],
])("a put that is refused for %s is found by its body", async (body, path, headers, status, cause) => {
  const answer = await world.rest("POST", `/v1/queues/${path}`, `with ${body}`, headers);

  expect(await refusals({ text: `WITH ${body}` })).toMatchObject([
    { status, code: answer.body.code, cause: expect.stringContaining(cause), bodyStart: `with ${body}` },
  ]);
});

test("a refusal tells when, who, from where, and for what", async () => {
  const headers = { "content-encoding": "gzip" };
  await world.rest(
    "POST",
    "/v1/queues/full/messages?label=paid&correlationId=c-7&group=g",
    gzipSync("№ 1001"),
    headers,
  );

  expect(await refusals({ text: "c-7" })).toMatchObject([
    {
      at: new Date(world.clock.now()).toISOString(),
      kind: "put",
      sender: { type: "token", name: "test" },
      address: "127.0.0.1",
      ...{ queue: "full", manager: "main", label: "paid", correlationId: "c-7", group: "g" },
      ...{ size: 8, bodyStart: "№ 1001", canCheckAgain: false },
    },
  ]);
});

test("of a body that is too large to be read, the start is kept", async () => {
  await world.rest("POST", "/v1/queues/orders/messages", "enormous".padEnd(5 * 2 ** 20));

  const [refusal] = await refusals({ code: "too_large" });
  expect(refusal).toMatchObject({ size: 5 * 2 ** 20, bodyStart: "enormous".padEnd(4096) });
});

test("a batch is kept over REST and tRPC, from a token and from a member, without the calls beside it", async () => {
  const messages = [{ body: "batched", correlationId: "b-1" }];
  await world.rest("POST", "/v1/queues/full/messages/batch", { messages: [...messages, { body: "more" }] });
  await expect(world.put("full", ...messages)).rejects.toThrow("full");
  const viewer = await signedIn(world, "viewer");
  await expect(viewer.api.queues.send.mutate({ name: "orders", messages })).rejects.toThrow("lacks");
  const calls = '{"0": {"name": "in", "secret": "hush-hush"}, "1": {"name": "orders"';
  await world.rest("POST", "/trpc/sources.put,queues.send?batch=1", calls);

  expect(await refusals({ limit: 4 })).toMatchObject([
    { kind: "batch", code: "invalid_json", queue: null, bodyStart: "" },
    { kind: "batch", code: "forbidden", queue: "orders", sender: { type: "user" } },
    { kind: "batch", code: "queue_full", queue: "full", correlationId: "b-1", bodyStart: "batched" },
    { kind: "batch", code: "queue_full", bodyStart: '{"correlationId":"b-1","body":"batched"}\n{"body":"more"}' },
  ]);
  expect(await everyRow(world)).not.toContain("hush-hush");
});

test("an expired and a revoked token are named, a made-up one leaves nothing, and no token is stored", async () => {
  const make = (name: string, expiresAt: Date | null) =>
    createToken(world.services, world.scope, { name, grants: FULL_ACCESS, expiresAt });
  const expired = await make("till", new Date(world.clock.now() + 1000));
  const revoked = await make("shop", null);
  await revokeToken(world.services, world.scope, revoked.id);
  await world.advance(1);

  for (const token of [expired.token, revoked.token, "sbx_made-up"]) {
    const path = `/v1/queues/orders/messages?access_token=${token}`;
    expect((await world.rest("POST", path, "order 2002", { authorization: `Bearer ${token}` })).status).toBe(401);
  }

  expect(await refusals({ text: "2002" })).toMatchObject([
    { sender: { name: "shop" }, cause: "The API token has been revoked.", queue: "orders" },
    { sender: { name: "till" }, cause: "The API token has expired.", queue: "orders" },
  ]);
  expect(await refusals({ token: "shop" })).toHaveLength(1);
  expect(await everyRow(world)).not.toMatch(new RegExp(`${expired.token}|${revoked.token}`));
});

test("a token sees its queues' refusals, and one that may only send sees its own without their content", async () => {
  await world.queue("shop.alias", { type: "alias", target: "full" });
  const sender = await world.withToken([{ queues: "shop.*", permissions: ["send"] }]);
  const reader = await world.withToken([{ queues: "shop.*", permissions: ["peek"] }]);
  await sender.rest("POST", "/v1/queues/shop.missing/messages?label=mine", "private");
  await world.rest("POST", "/v1/queues/shop.aliaz/messages", "another's");
  await world.rest("POST", "/v1/queues/shop.alias/messages", "behind an alias");

  expect(await refusals({}, sender)).toMatchObject([{ queue: "shop.missing", bodyStart: null, label: null }]);
  expect(await refusals({ text: "private" }, sender)).toEqual([]);
  expect(await refusals({}, reader)).toMatchObject([
    { bodyStart: "another's", cause: expect.not.stringContaining("Did you mean") },
    { bodyStart: "private" },
  ]);
  expect(await refusals({ text: 'mean "shop.alias' }, reader)).toEqual([]);
  expect(await reader.api.refusals.summary.query({})).toMatchObject({
    tenant: null,
    objects: [{ name: "shop.alias" }],
  });
  expect(await refusals({ queue: "full", limit: 1 })).toMatchObject([{ queue: "shop.alias" }]);
  expect(await refusals({}, await world.addTenant("rival"))).toEqual([]);
});

test("puts beyond the tenant's rate and its stored bytes are kept", async () => {
  const small = await world.addTenant("small");
  await small.queue("orders");
  await changeTenant(world.services, "test", { name: "small", quotas: { putsPerSecond: 1, storedBytes: 20 } });
  await small.depth("orders");

  for (const body of ["accepted", "too soon", "larger than all of the quota"])
    await small.rest("POST", "/v1/queues/orders/messages", body);

  expect(await refusals({}, small)).toMatchObject([
    { code: "quota_exceeded", bodyStart: "larger than all of the quota" },
    { code: "rate_limited", bodyStart: "too soon" },
  ]);
});

test("what is refused while the database is away is written once it is back", async () => {
  await world.rest("POST", "/v1/queues/orders/messages?priority=x", "during the outage");
  const connect = vi.spyOn(world.services.pool, "connect").mockRejectedValueOnce(new Error("Connection terminated"));
  await world.services.refusals.save(world.scope.tenantId);
  expect(connect).toHaveBeenCalledOnce();
  connect.mockRestore();

  expect(await refusals({ text: "during the outage" })).toHaveLength(1);
});

test("the command lists them, and a sender's text cannot drive the terminal", async () => {
  await world.rest("POST", "/v1/queues/typed/messages", "order\u001b[2J 3003");

  const { stdout } = await signalbox(world, "refusal list --text 3003");

  expect(stdout).toMatch(/^AT +STATUS +NAME +QUEUE +BODY-START +CAUSE\n.* 404 +test +typed +order.*There is no queue/);
  expect(stdout).not.toContain("\u001b");
});

test("the list pages by cursor", async () => {
  for (const n of [1, 2, 3]) await world.rest("POST", "/v1/queues/paged/messages", `${n}`);

  const first = (await world.rest("GET", "/v1/refusals?queue=paged&limit=2")).body;
  const second = (await world.rest("GET", `/v1/refusals?queue=paged&limit=2&cursor=${first.nextCursor}`)).body;

  expect([...first.refusals, ...second.refusals].map(({ bodyStart }) => bodyStart)).toEqual(["3", "2", "1"]);
  expect(second.nextCursor).toBeNull();
});

test("processes count together, and a tally tells whether a put was accepted after the last refusal", async () => {
  const other = await world.addProcess("web");
  await world.queue("shared");
  const tallies = async () => {
    await world.advance(0.5);
    await world.advance(0.5);
    return (await world.api.refusals.summary.query({ queue: "shared" })).objects[0]?.tallies;
  };

  for (const through of [world, other, other]) await through.rest("POST", "/v1/queues/shared/messages?priority=x", "");
  expect(await tallies()).toMatchObject([{ code: "invalid_request", count: 3, lastDay: 3, acceptedSince: false }]);

  await other.rest("POST", "/v1/queues/shared/messages", "");
  expect(await tallies()).toMatchObject([{ count: 3, acceptedSince: true }]);

  await world.rest("POST", "/v1/queues/shared/messages?priority=x", "");
  expect(await tallies()).toMatchObject([{ count: 4, acceptedSince: false }]);
});

test("erasure takes the puts and batches with a key, also one that another process has yet to write", async () => {
  const other = await world.addProcess("web");
  await other.rest("POST", "/v1/queues/full/messages?group=ann", "Ann's address");
  const messages = [{ body: "Ann's address".padEnd(5000), group: "ann" }];
  await world.rest("POST", "/v1/queues/full/messages/batch", { messages });
  await world.rest("POST", "/v1/queues/full/messages?group=anna", "Anna's address");
  await world.runUntilIdle();

  expect(await eraseRefusals(world.services, world.scope.tenantId, { group: "ann" }, true)).toBe(1);
  expect(await eraseRefusals(world.services, world.scope.tenantId, { group: "ann" }, false)).toBe(1);
  await world.advance(1);
  await world.advance(1);

  expect(await everyRow(world)).not.toContain("Ann's address");
  expect(await refusals({ text: "'s address" })).toMatchObject([{ group: "anna" }]);
});

test("after 7 days they are gone", async () => {
  await world.advance(7 * 86_400 - 3600);
  expect((await world.api.refusals.summary.query({})).tenant?.[0]).toMatchObject({ lastDay: 0 });
  expect(await refusals({})).not.toEqual([]);

  await world.advance(3600);
  expect(await everyRow(world)).not.toMatch(/refused_request |refusal_tally /);
});

test("text is found in a refused request as it is in a message, however it is escaped", async () => {
  await world.rest("POST", "/v1/queues/nowhere/messages", '{"name": "J\\u00fcrgen M\\u00fcller"}');

  expect(await refusals({ text: "jürgen müller" })).toMatchObject([{ queue: "nowhere" }]);
  expect(await refusals({ text: "jürgen möller" })).toEqual([]);
});

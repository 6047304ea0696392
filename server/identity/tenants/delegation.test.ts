import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { signalbox } from "../../../test/command-line.ts";
import { many } from "../../../test/limit-checks.ts";
import { TenantClient } from "../../../test/tenant-client.ts";
import { tenantRows } from "../../../test/tenant-rows.ts";
import { signedIn, type Visitor } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { createAccessKey, MAX_TOKENS } from "./create-token.ts";
import { FULL_ACCESS, type Grant, patternContains, patternCovers } from "./grants.ts";

let world: World;
let owner: Visitor;

beforeAll(async () => {
  world = await createWorld();
  owner = await signedIn(world, "owner");
});

afterAll(() => world[Symbol.asyncDispose]());

type Maker = Pick<TenantClient | Visitor, "api">;
type Holder = TenantClient & { id: string };

async function tokenBy(
  { api }: Maker,
  name: string,
  more: { grants?: Grant[]; expiresInDays?: number } = {},
): Promise<Holder> {
  const { id, token } = await api.accounts.tokens.create.mutate({ name, ...more });
  return Object.assign(new TenantClient(() => world.url, token, world.receiver), { id });
}

const keyBy = ({ api }: Maker, name: string) => api.accounts.accessKeys.create.mutate({ name });
const statusOf = async (holder: TenantClient): Promise<number> => (await holder.rest("GET", "/v1/whoami")).status;

/** As a request does once its signature is found right. */
async function works(accessKeyId: string): Promise<boolean> {
  try {
    const scope = (await world.services.tokens.accessKey(accessKeyId))?.use();
    if (scope) (await world.services.catalogs.fresh(scope.tenantId)).admit(scope);
    return scope !== undefined;
  } catch {
    return false;
  }
}

test("one pattern contains another exactly if it covers every queue that the other does", () => {
  const glob = fc.string({ unit: fc.constantFrom("a", "b", "*"), minLength: 1, maxLength: 4 });
  const pattern = fc.oneof(
    glob,
    fc.tuple(glob, glob).map((parts) => parts.join("@")),
  );
  const fillings = fc.array(fc.constantFrom("a", "b", "ab", "ba", ""));
  const queueOf = (inner: string, fill: () => string) => {
    const [name = "", manager = "*"] = inner.split("@").map((part) => part.replaceAll("*", fill));
    return { name, manager: manager.replace("*", fill) };
  };
  const exact = fc.property(pattern, pattern, fillings, (outer, inner, fills) => {
    if (inner === "*") return patternContains(outer, inner) === (outer === "*");
    return patternContains(outer, inner)
      ? patternCovers(
          outer,
          queueOf(inner, () => fills.pop() ?? ""),
        )
      : !patternCovers(
          outer,
          queueOf(inner, () => "z"),
        );
  });
  fc.assert(exact, { numRuns: 5000 });
});

test("a token gives what it has by default, and never more", async () => {
  const grants: Grant[] = [
    { queues: "orders.*", permissions: ["send", "delegate"] },
    { queues: "*.eu", permissions: ["receive"] },
    { queues: "**", permissions: ["peek"] },
    { queues: "edge@EDGE", permissions: ["manage"] },
  ];
  const parent = await tokenBy(world, "parent", { grants });
  expect((await (await tokenBy(parent, "same")).api.accounts.whoami.query({})).grants).toEqual(grants);

  const asked: [string, Grant["permissions"], number][] = [
    ["orders.*.eu", ["send", "receive", "peek"], 201],
    ["orders.new@EDGE", ["send"], 201],
    ["orders*", ["send"], 403],
    ["orders.*", ["receive"], 403],
    ["*.eu*", ["receive"], 403],
    ["*", ["peek"], 403],
    ["edge", ["manage"], 403],
    ["edge@*", ["manage"], 403],
  ];
  for (const path of ["/v1/tokens", "/v1/access-keys"]) {
    for (const [queues, permissions, status] of asked) {
      const answer = await parent.rest("POST", path, { name: "child", grants: [{ queues, permissions }] });
      expect(answer.status, `${path} ${permissions} on ${queues}`).toBe(status);
    }
  }
});

test("a person's token has delegate only if asked, and an access key never", async () => {
  const plain = await tokenBy(owner, "plain");
  expect((await plain.rest("POST", "/v1/tokens", { name: "child" })).body.detail).toContain('"delegate"');

  const { accessKeyId } = await keyBy(world, "worker");
  const scope = (await world.services.tokens.accessKey(accessKeyId))?.use();
  expect([scope?.allows("manage"), scope?.allowsSomewhere("delegate")]).toEqual([true, false]);
  const useless = { name: "useless", grants: [{ queues: "*", permissions: ["delegate"] }] };
  expect((await world.rest("POST", "/v1/access-keys", useless)).status).toBe(400);
});

test("a key's secret can be read back for a signature, is stored nowhere in the clear, and is no token", async () => {
  const { accessKeyId, secretAccessKey } = await keyBy(world, "worker");
  expect((await world.services.tokens.accessKey(accessKeyId))?.secret).toBe(secretAccessKey);
  expect(JSON.stringify(await tenantRows(world.services.pool, world.scope.tenantId))).not.toContain(secretAccessKey);

  for (const authorization of [accessKeyId, `Bearer ${accessKeyId}`, `Bearer ${secretAccessKey}`])
    expect((await fetch(`${world.url}/v1/whoami`, { headers: { authorization } })).status).toBe(401);
  const { id, digest } = await world.services.prisma.token.findFirstOrThrow({ where: { name: "test" } });
  for (const notAKey of [id, digest, world.token, "\0"])
    expect(await world.services.tokens.accessKey(notAKey)).toBeUndefined();
});

test("a chain is five long, and revoking a token ends all below it and nothing else", async () => {
  const first = await tokenBy(owner, "1", { grants: FULL_ACCESS });
  const second = await tokenBy(first, "2");
  const third = await tokenBy(second, "3");
  const fourth = await tokenBy(third, "4");
  const fifth = await tokenBy(fourth, "5");
  const [key, sibling] = [await keyBy(fourth, "key"), await keyBy(first, "sibling")];
  expect((await fifth.rest("POST", "/v1/access-keys", { name: "6" })).body).toMatchObject({
    status: 403,
    detail: expect.stringContaining("can be 5 long"),
  });
  await world.api.topics.put.mutate({ name: "events" });
  await world.api.customers.put.mutate({ name: "shop" });
  await third.api.portalAdmin.createLink.mutate({ name: "shop" });
  expect([await statusOf(fifth), await works(key.id)]).toEqual([200, true]);

  for (const { id } of [first, second]) expect((await second.rest("DELETE", `/v1/tokens/${id}`)).status).toBe(404);
  expect((await second.rest("DELETE", `/v1/access-keys/${sibling.id}`)).status).toBe(404);
  expect((await second.rest("GET", "/v1/access-keys")).body.accessKeys).toMatchObject([
    { id: key.accessKeyId, parent: { id: fourth.id, name: "4" }, createdBy: "owner@example.com" },
  ]);
  const alsoEnded = (await first.rest("GET", `/v1/tokens/${second.id}/dependents`)).body;
  expect(alsoEnded).toMatchObject({
    tokens: ["3", "4", "5"].map((name) => ({ name })),
    accessKeys: [{ id: key.id }],
    portalLinks: 1,
  });
  expect((await first.rest("DELETE", `/v1/tokens/${second.id}`)).body).toEqual({ deleted: true, alsoEnded });

  expect(await Promise.all([first, second, third, fourth, fifth].map(statusOf))).toEqual([200, 401, 401, 401, 401]);
  expect([await works(key.id), await works(sibling.id)]).toEqual([false, true]);
  expect((await owner.api.accounts.audit.query({ search: key.id })).entries).toMatchObject([
    { action: "accessKey.revoked", actor: { id: first.id }, before: { endedWith: second.id } },
    { action: "accessKey.created", actor: { id: fourth.id } },
  ]);
});

test("nothing that is being made while its parent is revoked outlives it", async () => {
  const parent = await tokenBy(world, "racing");
  const letIn = await world.services.tokens.authenticate(`Bearer ${parent.token}`);
  const make = () => parent.rest("POST", "/v1/access-keys", { name: "raced" });
  const answers = await Promise.all([
    ...many(4, make),
    world.rest("DELETE", `/v1/tokens/${parent.id}`),
    ...many(4, make),
  ]);

  expect(answers.filter(({ status }) => ![200, 201, 401].includes(status))).toEqual([]);
  await expect(createAccessKey(world.services, letIn, { name: "raced" })).rejects.toMatchObject({
    code: "unauthenticated",
  });
  expect(await world.services.prisma.token.count({ where: { name: "raced" } })).toBe(0);
});

test("a member's removal ends their chains, but for one whose first token is kept", async () => {
  const developer = await signedIn(world, "developer");
  const laptop = await tokenBy(developer, "laptop", { grants: FULL_ACCESS });
  const deploy = await tokenBy(developer, "deploy", { grants: FULL_ACCESS });
  const keys = [
    await keyBy(developer, "own"),
    await keyBy(await tokenBy(laptop, "child"), "a"),
    await keyBy(deploy, "b"),
  ];
  expect((await developer.api.accounts.accessKeys.list.query({})).accessKeys.map(({ name }) => name)).toEqual([
    "b",
    "a",
    "own",
  ]);
  const { id } = (await developer.api.accounts.whoami.query({})).actor;

  expect((await owner.api.accounts.members.withdrawals.query({ id })).tokens).toMatchObject([
    { name: "own", descendants: 0 },
    { name: "deploy", descendants: 1 },
    { name: "laptop", descendants: 2 },
  ]);
  await owner.api.accounts.members.remove.mutate({ id, keepTokens: [deploy.id] });
  expect(await Promise.all(keys.map((key) => works(key.id)))).toEqual([false, false, true]);
});

test("the command line makes, lists in pages and revokes", async () => {
  const parent = await tokenBy(world, "script");
  const [older, newer] = [await keyBy(parent, "older"), await keyBy(parent, "newer")];
  const page = await parent.api.accounts.accessKeys.list.query({ limit: 1 });
  expect(page.accessKeys).toMatchObject([{ id: newer.id }]);
  await parent.api.accounts.accessKeys.revoke.mutate({ id: newer.id });
  expect(await parent.api.accounts.accessKeys.list.query({ limit: 1, cursor: page.nextCursor })).toMatchObject({
    accessKeys: [{ id: older.id }],
    nextCursor: null,
  });

  const { id } = JSON.parse((await signalbox(parent, "token create --name made --json")).stdout);
  expect((await signalbox(parent, "token list")).stdout).toContain(id);
  expect((await signalbox(parent, `access-key revoke ${older.id}`)).code).toBe(0);
  expect(await works(older.id)).toBe(false);
});

test("what a token makes expires with it, and then gives up its place in a full tenant", async () => {
  const parent = await tokenBy(owner, "brief", { grants: FULL_ACCESS, expiresInDays: 2 });
  const [sooner, later] = [
    await tokenBy(parent, "sooner", { expiresInDays: 1 }),
    await tokenBy(parent, "later", { expiresInDays: 9 }),
  ];
  const key = await keyBy(later, "key");
  expect(key.expiresAt).toBe((await parent.api.accounts.whoami.query({})).expiresAt);
  await world.advance(86_400);
  expect([await statusOf(sooner), await statusOf(later), await works(key.id)]).toEqual([401, 200, true]);
  await world.advance(86_400);
  expect([await statusOf(later), await works(key.id)]).toEqual([401, false]);

  const { prisma } = world.services;
  const filler = { tenantId: world.scope.tenantId, name: "old", lastFour: "0000", grants: [] };
  const room = MAX_TOKENS - (await prisma.token.count());
  await prisma.token.createMany({ data: many(room, (n) => ({ ...filler, id: `tok_${n}`, digest: `${n}` })) });
  const statuses = [];
  for (let n = 0; n < 4; n++) statuses.push((await world.rest("POST", "/v1/access-keys", { name: "more" })).status);
  expect(statuses).toEqual([201, 201, 201, 409]);
});

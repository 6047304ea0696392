import { afterAll, beforeAll, expect, test } from "vitest";
import { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { appRouter } from "../routers/app-router.ts";
import { describeProcedures } from "./describe-procedures.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
  await world.queue("orders");
});
afterAll(() => world[Symbol.asyncDispose]());

const action = { type: "forward" as const, queues: ["orders"] };
const kinds = {
  managers: {},
  queues: {},
  endpoints: { url: "https://example.com/" },
  rules: { action },
  triggers: { queue: "orders" },
  processes: {},
  channels: { type: "receiver" },
  sources: { queue: "orders", provider: "github" },
  alerts: { type: "oldestAge" },
};
const refused = { status: 412, body: { code: "precondition_failed" } };

test.each(Object.entries(kinds))("%s are changed only at the version that was seen", async (kind, settings) => {
  const path = `/v1/${kind}/one`;
  const made = await world.rest("PUT", path, settings, { "if-none-match": "*" });
  const first = { "if-match": made.headers.get("etag") as string };
  expect(first["if-match"]).toBe(`"${made.body.etag}"`);
  expect(await world.rest("PUT", path, settings, { "if-none-match": "*" })).toMatchObject(refused);

  const changed = await world.rest("PATCH", path, { description: "theirs" }, first);
  expect(await world.rest("PATCH", path, { description: "mine" }, first)).toMatchObject(refused);
  expect(await world.rest("PUT", path, settings, first)).toMatchObject(refused);
  expect(await world.rest("DELETE", path, undefined, first)).toMatchObject(refused);
  const read = await world.rest("GET", path);
  expect(read.body).toMatchObject({ description: "theirs", etag: changed.body.etag });
  expect((await world.rest("GET", `/v1/${kind}?search=one`)).body[kind][0].etag).toBe(changed.body.etag);

  const second = { "if-match": read.headers.get("etag") as string };
  expect((await world.rest("DELETE", path, undefined, second)).status).toBe(200);
  expect((await world.rest("PUT", path, settings, second)).body.detail).toContain("no longer exists");
  await world.rest("PUT", path, { ...settings, description: "theirs" });
  for (const old of [first, second]) expect(await world.rest("PATCH", path, {}, old)).toMatchObject(refused);
  expect((await world.rest("DELETE", path)).status).toBe(200);
});

test("every put, patch and delete of a named object takes a version", () => {
  const own = /^(PUT|PATCH|DELETE) \/v1\/[\w-]+\/:name$/;
  const changes = describeProcedures(appRouter).filter(({ meta }) => own.test(meta.rest ?? ""));
  expect(changes.filter(({ meta }) => meta.versioned)).toHaveLength(changes.length);
  expect(changes.length).toBeGreaterThanOrEqual(27);
});

test("of many who change one version at once, through two processes, exactly one succeeds", async () => {
  const { port } = await world.addProcess();
  const other = new TenantClient(() => `http://127.0.0.1:${port}`, world.token, world.receiver);
  const race = async (maxDepth: number, condition: object) => {
    const tries = [world, other, world, other, world, other].map(({ api }, index) =>
      api.queues.put.mutate({ name: "raced", maxDepth: maxDepth + index, ...condition }),
    );
    const won = (await Promise.allSettled(tries)).filter(({ status }) => status === "fulfilled");
    expect(won).toHaveLength(1);
    return (await world.api.queues.get.query({ name: "raced" })).etag;
  };
  await race(200, { ifMatch: await race(100, { ifNoneMatch: "*" }) });
});

test("a roll-back and a rotation hold to the version too", async () => {
  const { rules, endpoints } = world.api;
  const name = "billing";
  const rule = await rules.put.mutate({ name, action });
  const { etag } = await rules.patch.mutate({ name, conditions: ["true"] });
  await expect(rules.rollback.mutate({ name, version: 1, ifMatch: rule.etag })).rejects.toThrow("has changed since");
  expect(await rules.rollback.mutate({ name, version: 1, ifMatch: etag })).toMatchObject({
    version: 3,
    conditions: [],
  });

  const { etag: ifMatch } = await endpoints.put.mutate({ name, url: world.receiver.url });
  await endpoints.rotateSecret.mutate({ name, ifMatch });
  await expect(endpoints.rotateSecret.mutate({ name, ifMatch })).rejects.toThrow("has changed since");
});

test("a save that changes nothing, and traffic, leave the version alone", async () => {
  const { etag } = await world.api.queues.put.mutate({ name: "quiet", triggering: { type: "first" } });
  await world.put("quiet", "one");
  expect((await world.api.queues.patch.mutate({ name: "quiet", triggering: { type: "first" } })).etag).toBe(etag);
});

test("If-Match takes a list, a weakened tag or *, and is refused where it cannot be honoured", async () => {
  const { etag } = await world.api.queues.get.query({ name: "orders" });
  const statusOf = async (ifMatch: string, method = "PATCH", path = "/v1/queues/orders") =>
    (await world.rest(method, path, {}, { "if-match": ifMatch })).status;
  for (const accepted of [`"other", "${etag}"`, `W/"${etag}"`, etag, "*"]) expect(await statusOf(accepted)).toBe(200);
  expect(await statusOf("*", "PUT", "/v1/queues/absent")).toBe(412);
  expect(await statusOf("")).toBe(400);
  expect(await statusOf(etag, "POST", "/v1/queues/orders/purge")).toBe(400);
});

test("a save warns of a name that leads nowhere", async () => {
  const { warnings } = await world.api.queues.put.mutate({ name: "alias", type: "alias", target: "ordres" });
  expect(warnings).toEqual([{ field: "target", message: expect.stringContaining('"orders"') }]);
});

test("the OpenAPI document gives the headers and the 412", async () => {
  const { put, get } = (await world.rest("GET", "/v1/openapi.json")).body.paths["/v1/queues/{name}"];
  expect(put.parameters.filter((it) => it.in === "header").map(({ name }) => name)).toEqual([
    "If-Match",
    "If-None-Match",
  ]);
  expect(put.responses).toHaveProperty("412");
  expect(get.responses[200].headers).toHaveProperty("ETag");
});

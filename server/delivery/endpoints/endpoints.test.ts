import { expect, test } from "vitest";
import { numbered, signedWith } from "../../../test/webhook-checks.ts";
import { createWorld, type World } from "../../../test/world.ts";

const name = "orders";
const url = "https://shop.example/hooks";

async function nextCall(world: World) {
  const count = world.receiver.requests.length;
  await world.put(name, "x");
  await world.runUntilIdle();
  return world.receiver.received(count + 1);
}

test("the secret is given at creation and on an audited reveal, and a replace or patch keeps every secret", async () => {
  await using world = await createWorld();
  const auth = { type: "basic", username: "shop" } as const;
  const { secret } = await world.webhookTrigger({ queue: name, endpoint: { auth: { ...auth, password: "pässword" } } });

  const replaced = await world.rest("PUT", "/v1/endpoints/orders", { url: world.receiver.url, auth, rateLimit: 50 });
  const patched = await world.rest("PATCH", "/v1/endpoints/orders", { description: "The shop" });
  const request = await nextCall(world);

  expect(secret).toMatch(/^whsec_/);
  expect(replaced.body).not.toHaveProperty("secret");
  expect(patched.body).toMatchObject({ auth, rateLimit: 50, usedBy: [{ kind: "rule", name }] });
  expect(request.headers.authorization).toBe(`Basic ${Buffer.from("shop:pässword").toString("base64")}`);
  expect(signedWith(secret, request)).toBe(true);
  expect((await world.rest("POST", "/v1/endpoints/orders/secret/reveal")).body).toEqual({ secret });
  expect(await world.services.prisma.auditEntry.count({ where: { action: "endpoint.secretRevealed" } })).toBe(1);
});

test("no table holds a secret, even when the receiver echoes it", async () => {
  await using world = await createWorld();
  const secret = `whsec_${Buffer.from("a secret that the team already has").toString("base64")}`;
  const value = "open/sesame";
  await world.webhookTrigger({ queue: name, endpoint: { secret, auth: { type: "header", name: "X-Key", value } } });
  world.receiver.respond = ({ headers }) => ({
    status: 401,
    headers: { "x-seen": String(headers["x-key"]), "set-cookie": "session=crumb" },
    body: `\0 ${headers["x-key"]} open\\/sesame ${secret} ${"😀".repeat(2000)}`,
  });

  expect(signedWith(secret, await nextCall(world))).toBe(true);
  const tested = await world.api.endpoints.test.mutate({ name });
  await world.advance(3);

  expect(tested.response).toContain("[secret] [secret] whsec_[secret]");
  expect(tested.responseHeaders).toMatchObject({ "x-seen": "[secret]" });
  const { pool } = world.services;
  const tables = await pool.query("select tablename from pg_tables where schemaname = current_schema()");
  for (const { tablename } of tables.rows) {
    const dump = JSON.stringify((await pool.query(`select * from "${tablename}"`)).rows);
    for (const text of ["sesame", "crumb", secret.slice(6)]) expect(dump).not.toContain(text);
  }
});

test("each of two rotations has its own full overlap", async () => {
  await using world = await createWorld();
  const secrets = [(await world.webhookTrigger({ queue: name })).secret];
  const rotate = async (overlapSeconds: number) =>
    secrets.push((await world.api.endpoints.rotateSecret.mutate({ name, overlapSeconds })).secret);
  const signing = async () => {
    const request = await nextCall(world);
    return secrets.map((secret) => signedWith(secret, request));
  };

  await rotate(100);
  await world.advance(60);
  await rotate(100);
  expect(await signing()).toEqual([true, true, true]);
  await world.advance(41);
  expect(await signing()).toEqual([false, true, true]);
  await world.advance(60);
  expect(await signing()).toEqual([false, false, true]);
  await rotate(100);
  await rotate(0);
  expect(await signing()).toEqual([false, false, false, false, true]);
});

test("bad settings are refused with their cause", async () => {
  await using world = await createWorld();
  const cases: [object, RegExp][] = [
    [{ url: "ftp://shop.example" }, /url: must be an http or https URL/],
    [{ url: "https://me:pw@shop.example" }, /url: cannot hold a user name or password/],
    [{ url, headers: { "x-a": "one\r\nx-b: two" } }, /headers.x-a: must be printable ASCII on one line/],
    [{ url, headers: { Host: "other" } }, /Host.*is set by Signalbox/],
    [{ url, headers: { "Webhook-Id": "1" } }, /is set by Signalbox/],
    [{ url, headers: { "a b": "1" } }, /must be an HTTP header name/],
    [{ url, headers: { "X-Key": "[secret]" } }, /headers.X-Key: .*has none/],
    [{ url, auth: { type: "bearer" } }, /auth.token: is needed/],
    [{ url, auth: { type: "bearer", token: "a\nb" } }, /auth.token: must be printable/],
    [{ url, secret: "hunter2" }, /secret: must be whsec_/],
  ];

  for (const [settings, cause] of cases) {
    const { status, body } = await world.rest("PUT", "/v1/endpoints/shop", settings);
    expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
  }
  expect((await world.rest("GET", "/v1/endpoints")).body.endpoints).toEqual([]);
});

test("deletion is refused while a rule uses the endpoint, and afterwards what waited for it is dead-lettered", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, endpoint: { paused: true } });
  await world.put(name, "waits");
  await world.runUntilIdle();

  const refused = await world.rest("DELETE", "/v1/endpoints/orders");
  await world.api.endpoints.put.mutate({ name: "other", url: world.receiver.url });
  await world.api.rules.put.mutate({ name, action: { type: "webhook", endpoint: "other" } });
  await world.api.endpoints.delete.mutate({ name });
  await world.advance(1);

  expect(refused.body).toMatchObject({ code: "in_use", detail: expect.stringContaining('the rule "orders"') });
  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([{ body: "waits" }]);
});

test("a test call is signed, reaches a paused endpoint, and shows the answer", async () => {
  await using world = await createWorld();
  const { secret } = await world.api.endpoints.put.mutate({
    name,
    url: world.receiver.url.replace("127.0.0.1", "localhost"),
    paused: true,
  });
  world.receiver.answer({ status: 200, body: "thanks" });

  const { body } = await world.rest("POST", "/v1/endpoints/orders/test");

  expect(body).toMatchObject({ delivered: true, status: 200, response: "thanks" });
  expect(signedWith(secret, await world.receiver.received(1))).toBe(true);
});

test("counters and the latest attempts outlast a restart, and successes do not push out failures", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, serialized: true, endpoint: { retry: { delaysSeconds: [] } } });
  world.receiver.answer(400);
  const [failedId] = await world.put(name, "bad");
  await world.advance(3);
  const ids = await world.put(name, ...numbered(60));
  await world.runUntilIdle();

  await world.restart();

  const { attempts } = await world.api.endpoints.attempts.query({ name });
  expect(attempts.map(({ messageId }) => messageId)).toEqual(ids.slice(10).reverse());
  expect((await world.rest("GET", "/v1/endpoints/orders/attempts?failed=true")).body.attempts).toMatchObject([
    { messageId: failedId, status: 400 },
  ]);
  expect((await world.api.endpoints.list.query({})).endpoints).toMatchObject([
    { name, health: { status: "healthy", delivered: 60, failed: 1 } },
  ]);
});

test("an endpoint that is made again starts with a new secret and no history", async () => {
  await using world = await createWorld();
  const { secret } = await world.webhookTrigger({ queue: name });
  await nextCall(world);
  await world.api.triggers.delete.mutate({ name });
  await world.api.rules.delete.mutate({ name });
  await world.api.endpoints.delete.mutate({ name });

  const again = await world.api.endpoints.put.mutate({ name, url });

  expect(again.secret).not.toBe(secret);
  expect(again.health).toMatchObject({ status: "unused", delivered: 0 });
});

test("a stored credential does not follow the URL to another origin, however the change is made", async () => {
  await using world = await createWorld();
  const auth = { type: "bearer" };
  const patch = (settings: object) => world.rest("PATCH", "/v1/endpoints/shop", settings);
  await world.rest("PUT", "/v1/endpoints/shop", { url, auth: { ...auth, token: "sesame" } });
  const { file } = await world.api.configuration.export.query({});

  for (const moved of ["https://other.example/hooks", "http://shop.example/hooks", "https://shop.example:8443/hooks"]) {
    const answers = [
      await world.rest("PUT", "/v1/endpoints/shop", { url: moved, auth }),
      await patch({ url: moved }),
      await world.rest("POST", "/v1/configuration/apply", file.replace(url, moved)),
    ];
    for (const { status, body } of answers)
      expect([status, body.detail]).toEqual([400, expect.stringMatching(/shop\.example.*Give auth\.token again/)]);
  }

  expect((await patch({ url: "https://SHOP.example:443/v2" })).status).toBe(200);
  expect((await patch({ url: world.receiver.url, auth: { ...auth, token: "given" } })).status).toBe(200);
  await world.api.endpoints.test.mutate({ name: "shop" });
  expect(world.receiver.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer given"]);
  expect((await patch({ url, auth: { type: "none" } })).status).toBe(200);
});

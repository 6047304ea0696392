import { createHmac } from "node:crypto";
import { sign } from "@octokit/webhooks-methods";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

const SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

async function addSource(world, provider, settings = {}) {
  await world.queue("events");
  const { url } = await world.api.sources.put.mutate({
    name: "in",
    queue: "events",
    provider,
    secret: SECRET,
    ...settings,
  });
  return async (body, headers) => {
    const response = await fetch(url, { method: "POST", body, headers });
    return { status: response.status, ...(await response.json()) };
  };
}

function stripeSigned(world, payload, secondsAgo = 0, secret = SECRET) {
  const timestamp = Math.floor(world.clock.now() / 1000) - secondsAgo;
  return { "stripe-signature": Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp }) };
}

test("a Stripe event is stored byte for byte, once, even if its repeat differs", async () => {
  await using world = await createWorld();
  const post = await addSource(world, "stripe");
  const event = '{"id": "evt_1",\r\n "type": "invoice.paid", "pending_webhooks": 2, "name": "Zoë"}';
  const repeat = event.replace("2", "1");

  const first = await post(event, stripeSigned(world, event));
  expect(await post(event, stripeSigned(world, event))).toEqual({ status: 200, id: first.id });
  expect(await post(repeat, stripeSigned(world, repeat))).toEqual({ status: 200, id: null });

  expect(await world.drain("events")).toMatchObject([{ body: event, label: "invoice.paid", correlationId: "evt_1" }]);
});

test("a changed body, another secret, an old timestamp and no signature are each refused with their cause", async () => {
  await using world = await createWorld();
  const post = await addSource(world, "stripe");
  const event = '{"id":"evt_1"}';
  const refused = (cause) => ({ status: 401, code: "invalid_signature", detail: expect.stringContaining(cause) });

  expect(await post(`${event} `, stripeSigned(world, event))).toMatchObject(refused("does not match"));
  expect(await post(event, stripeSigned(world, event, 0, "other"))).toMatchObject(refused("does not match"));
  expect(await post(event, stripeSigned(world, event, 302))).toMatchObject(refused("300 seconds"));
  expect(await post(event, stripeSigned(world, event, -302))).toMatchObject(refused("300 seconds"));
  expect(await post(event, {})).toMatchObject(refused("Stripe-Signature"));
  expect(await world.depth("events")).toBe(0);
});

test("a rule picks GitHub's events by their headers, and credentials are not kept", async () => {
  await using world = await createWorld();
  const post = await addSource(world, "github");
  await world.webhookTrigger({ queue: "events", conditions: ['headers["x-github-event"] == "push"'] });
  const deliver = async (event, id) =>
    post(`{"n":${id}}`, {
      "x-hub-signature-256": await sign(SECRET, `{"n":${id}}`),
      "x-github-event": event,
      "x-github-delivery": id,
      cookie: "session=1",
      authorization: "Basic YTpi",
      "x-huge": "x".repeat(17_000),
    });

  await deliver("push", "1");
  await deliver("push", "1");
  await deliver("star", "2");
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(['{"n":1}']);
  const [star] = await world.drain("events");
  expect(star.label).toBe("star");
  expect(Object.keys(star.headers).filter((name) => /cookie|authorization|huge/.test(name))).toEqual([]);
});

test("a Standard Webhooks sender is verified under either set of header names", async () => {
  await using world = await createWorld();
  const post = await addSource(world, "standard-webhooks");
  const at = new Date(world.clock.now());
  for (const prefix of ["webhook", "svix"]) {
    await post('{"type":"user.created"}', {
      [`${prefix}-id`]: prefix,
      [`${prefix}-timestamp`]: `${Math.floor(at.getTime() / 1000)}`,
      [`${prefix}-signature`]: `v1,AAAA ${new Webhook(SECRET).sign(prefix, at, '{"type":"user.created"}')}`,
    });
  }
  expect((await world.drain("events")).map(({ correlationId }) => correlationId)).toEqual(["webhook", "svix"]);
});

test("a plain HMAC source tells apart ids that a double could not", async () => {
  await using world = await createWorld();
  const hmac = { header: "X-Shop-Hmac", encoding: "base64", algorithm: "sha512", eventIdField: "id" };
  const post = await addSource(world, "hmac", { hmac });
  for (const body of ['{"id":9007199254740993}', '{"id":9007199254740992}', '{"id": 9007199254740992}', "no id"])
    await post(body, { "x-shop-hmac": createHmac("sha512", SECRET).update(body).digest("base64") });

  const ids = (await world.drain("events")).map(({ correlationId }) => correlationId);
  expect(ids).toEqual(["9007199254740993", "9007199254740992", null]);
});

test("a source has its URL before its secret, keeps both through edits, and never shows the secret", async () => {
  await using world = await createWorld();
  const post = await addSource(world, "stripe", { secret: undefined });
  expect(await post("{}", stripeSigned(world, "{}"))).toMatchObject({ detail: expect.stringContaining("no secret") });

  await world.api.sources.patch.mutate({ name: "in", secret: SECRET });
  const source = await world.api.sources.put.mutate({ name: "in", queue: "events", provider: "stripe" });
  expect(await post("{}", stripeSigned(world, "{}"))).toMatchObject({ status: 200 });
  const stored = await world.services.prisma.definition.findMany();
  expect(JSON.stringify([source, stored])).not.toContain(SECRET);

  const wrongUrl = source.url.replace(/.$/, (last) => (last === "0" ? "1" : "0"));
  expect((await fetch(wrongUrl, { method: "POST", body: "{}", headers: stripeSigned(world, "{}") })).status).toBe(404);
  await world.api.sources.delete.mutate({ name: "in" });
  expect(await post("{}", stripeSigned(world, "{}"))).toMatchObject({ status: 404 });
});

test("an event that a full queue refused is taken when the provider sends it again", async () => {
  await using world = await createWorld();
  const post = await addSource(world, "stripe");
  const event = '{"id":"evt_1"}';
  await world.queue("events", { maxDepth: 0 });
  expect(await post(event, stripeSigned(world, event))).toMatchObject({ status: 429, code: "queue_full" });

  await world.queue("events");
  await post(event, stripeSigned(world, event));
  expect(await world.depth("events")).toBe(1);
});

test("an event whose JSON begins with a byte order mark has its id, so its repeat is dropped", async () => {
  await using world = await createWorld();
  const post = await addSource(world, "hmac", { hmac: { eventIdField: "id" } });
  const body = Buffer.from('\uFEFF{"id":"evt_1"}');
  const headers = { "x-signature": createHmac("sha256", SECRET).update(body).digest("hex") };

  await post(body, headers);
  await post(body, headers);

  expect(await world.drain("events")).toMatchObject([{ correlationId: "evt_1" }]);
});

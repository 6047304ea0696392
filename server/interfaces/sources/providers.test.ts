import { createHmac } from "node:crypto";
import { gzipSync } from "node:zlib";
import { sign } from "@octokit/webhooks-methods";
import { getHmac } from "@shopify/shopify-api/test-helpers";
import { verifySlackRequest } from "@slack/bolt";
import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

const SECRET = "8f742231b10e8888abcd99aaabbb85a5";
const FORM = { "content-type": "application/x-www-form-urlencoded" };

async function sourceUrl(world, provider, settings = {}): Promise<string> {
  await world.queue("events");
  return (await world.api.sources.put.mutate({ name: "in", queue: "events", provider, secret: SECRET, ...settings }))
    .url;
}

async function call(url: string, init: RequestInit = {}) {
  const response = await fetch(url, init);
  return { status: response.status, text: await response.text(), ...Object.fromEntries(response.headers) };
}

const post = (url: string, body, headers = {}) => call(url, { method: "POST", body, headers });
const hmacOf = (body: string | Buffer, encoding = "hex", key = SECRET) =>
  createHmac("sha256", key).update(body).digest(encoding);

/** Slack's library for Node.js cannot sign, so it checks each signature instead. */
function slackSigned(body: string, at: number) {
  const timestamp = Math.floor(at / 1000);
  const headers = {
    "x-slack-signature": `v0=${hmacOf(`v0:${timestamp}:${body}`)}`,
    "x-slack-request-timestamp": timestamp,
  };
  verifySlackRequest({ signingSecret: SECRET, body, headers, nowMilliseconds: at });
  return headers;
}

test("GitHub's default format, a form, matches json conditions and is passed on as it came", async () => {
  await using world = await createWorld();
  const url = await sourceUrl(world, "github");
  await world.webhookTrigger({ queue: "events", conditions: ['json.ref == "refs/heads/größe"'] });
  const body = `${new URLSearchParams({ payload: '{"ref":"refs/heads/größe"}' })}`;

  await post(url, body, { ...FORM, "x-hub-signature-256": await sign(SECRET, body) });
  await world.runUntilIdle();

  expect(world.receiver.requests).toMatchObject([{ text: body, headers: FORM }]);
});

test("Slack's checks of the URL are answered and not stored, and its events are stored once", async () => {
  await using world = await createWorld();
  const url = await sourceUrl(world, "slack");
  const now = world.clock.now();
  const check = '{"token":"t","challenge":"3eZbrw1a","type":"url_verification"}';
  const event = '{"type":"event_callback","event_id":"Ev01","event":{"type":"app_mention"}}';

  expect(await post(url, check, slackSigned(check, now))).toMatchObject({ status: 200, text: "3eZbrw1a" });
  expect(await post(url, "ssl_check=1&token=t", FORM)).toMatchObject({ status: 200, text: "" });
  expect(await post(url, check)).toMatchObject({ status: 401 });
  expect(await post(url, event, slackSigned(check, now))).toMatchObject({ status: 401 });
  expect(await post(url, event, slackSigned(event, now - 302_000))).toMatchObject({ status: 401 });
  await post(url, event, slackSigned(event, now));
  await post(url, event, { ...slackSigned(event, now + 60_000), "x-slack-retry-num": "1" });

  expect(await world.drain("events")).toMatchObject([{ body: event, label: "app_mention", correlationId: "Ev01" }]);
});

test("Slack's commands and clicks get an empty answer, since Slack would show any other", async () => {
  await using world = await createWorld();
  const url = await sourceUrl(world, "slack");

  for (const body of [
    "command=%2Fdeploy&text=now",
    `${new URLSearchParams({ payload: '{"type":"block_actions"}' })}`,
  ]) {
    const answer = await post(url, body, { ...FORM, ...slackSigned(body, world.clock.now()) });
    expect(answer).toMatchObject({ status: 200, text: "" });
  }

  expect(await world.drain("events")).toMatchObject([{ label: "/deploy" }, { label: "block_actions" }]);
});

test("a Shopify event is stored once for each of its topics", async () => {
  await using world = await createWorld();
  const url = await sourceUrl(world, "shopify");
  const body = '{"id":820982911946154508}';
  const send = (topic: string, id: string, secret = SECRET, prefix = "x-shopify") =>
    post(url, body, {
      [`${prefix}-hmac-sha256`]: getHmac(body, secret),
      [`${prefix}-topic`]: topic,
      [`${prefix}-webhook-id`]: id,
      ...(prefix === "x-shopify" && { "x-shopify-event-id": "e1" }),
    });

  expect(await send("orders/create", "w0", "another secret")).toMatchObject({ status: 401 });
  await send("orders/create", "w1");
  await send("orders/create", "w2");
  await send("orders/paid", "w3");
  await send("Product", "w4", SECRET, "shopify");

  const stored = (await world.drain("events")).map(({ label, correlationId }) => `${label} ${correlationId}`);
  expect(stored).toEqual(["orders/create e1", "orders/paid e1", "Product w4"]);
});

test.each(["hex", "base64"])("an hmac source finds its %s signature among several", async (encoding) => {
  await using world = await createWorld();
  const url = await sourceUrl(world, "hmac", { hmac: { encoding } });
  const [ours, other] = [hmacOf("{}", encoding), hmacOf("{}", encoding, "the old secret")];
  const statusWith = async (value: string) => (await post(url, "{}", { "x-signature": value })).status;

  for (const value of [
    `v1=${other},v1=${ours}`,
    `v1=${ours}, v1=${other}`,
    `v1,${other} v1,${ours}`,
    `HMAC-SHA256 ${ours}`,
  ])
    expect(await statusWith(value), value).toBe(200);
  for (const value of [`v1=${other},v1=${other}`, "v1=,", ours.slice(0, 20)])
    expect(await statusWith(value), value).toBe(401);
});

test("a compressed request may be signed before or after, and is stored plain", async () => {
  await using world = await createWorld();
  const url = await sourceUrl(world, "hmac");
  const coded = gzipSync("{}");
  const signedOver = async (signed: string | Buffer) =>
    (await post(url, coded, { "content-encoding": "gzip", "x-signature": hmacOf(signed) })).status;

  expect([await signedOver("{}"), await signedOver(coded), await signedOver("[]")]).toEqual([200, 200, 401]);
  const stored = (await world.drain("events")).map(({ body, headers }) => [body, headers["content-encoding"]]);
  expect(stored).toEqual(Array(2).fill(["{}", undefined]));
});

test("the URL's query is kept for rules, less credentials, and so are headers in UTF-8", async () => {
  await using world = await createWorld();
  const url = await sourceUrl(world, "hmac");
  const conditions = ['query.shop == "Köln Süd" && query.n > 6', "!has(query.api_key)", 'headers["x-who"] == "José"'];
  await world.webhookTrigger({ queue: "events", conditions });
  const headers = { "x-signature": hmacOf("{}"), "x-who": Buffer.from("José").toString("latin1") };

  await post(`${url}?shop=K%C3%B6ln+S%C3%BCd&api_key=sesame&n=7`, "{}", headers);
  await world.runUntilIdle();

  const sent = world.receiver.requests.map((it) =>
    decodeURIComponent(`${it.headers["signalbox-header-query-string"]}`),
  );
  expect(sent).toEqual(["shop=K%C3%B6ln+S%C3%BCd&n=7"]);
});

test("an hmac source answers challenges as plain text, and any source answers GET and HEAD", async () => {
  await using world = await createWorld();
  const url = await sourceUrl(world, "hmac");
  const plain = { status: 200, "content-type": "text/plain; charset=utf-8", "x-content-type-options": "nosniff" };
  const check = '{"type":"url_verification","challenge":"abc"}';

  const meta = await call(`${url}?hub.mode=subscribe&hub.challenge=1158201444&hub.verify_token=t`);
  expect(meta).toMatchObject({ ...plain, text: "1158201444" });
  expect(await call(`${url}?challenge=%3Cb%3E`)).toMatchObject({ ...plain, text: "<b>" });
  expect(await post(url, check, { "x-signature": hmacOf(check) })).toMatchObject({ ...plain, text: "abc" });
  await sourceUrl(world, "stripe");
  expect(await call(url, { method: "HEAD" })).toMatchObject(plain);
  expect((await call(`${url}?challenge=abc`)).text).not.toContain("abc");
  expect(await world.depth("events")).toBe(0);
  await world.api.sources.delete.mutate({ name: "in" });
  expect(await call(url, { method: "HEAD" })).toMatchObject({ status: 404 });
});

test("a source whose queue is gone or full tells its caller no names", async () => {
  await using world = await createWorld();
  await world.queue("events2", { maxDepth: 0 });
  const url = await sourceUrl(world, "hmac");
  const refusal = async () => JSON.parse((await post(url, "{}", { "x-signature": hmacOf("{}") })).text);

  await world.queue("events", { type: "alias", target: "events2" });
  expect(await refusal()).toMatchObject({ status: 429, retryAfterSeconds: 5, detail: "The source's queue is full." });
  // A queue on another manager can be missing from the start.
  await world.api.sources.patch.mutate({ name: "in", queue: "events@nowhere" });
  expect(await refusal()).toMatchObject({ status: 409, detail: "There is no route to the source's queue." });
  await world.api.sources.patch.mutate({ name: "in", queue: "events" });
  await world.queue("events", { type: "alias", target: "events3" });
  expect(await refusal()).toMatchObject({ status: 404, detail: "The source's queue does not exist." });
});

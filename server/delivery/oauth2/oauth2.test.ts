import { afterAll, beforeAll, expect, test } from "vitest";
import { Receiver } from "../../../test/receiver.ts";
import { startTokenServer, TOKEN_SECONDS } from "../../../test/token-server.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "127.0.0.1", SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "" } });
});
afterAll(() => world[Symbol.asyncDispose]());

/** A queue whose webhook goes to an API that takes only the token server's tokens. */
async function protectedApi(name: string) {
  const [server, api] = await Promise.all([startTokenServer(), Receiver.start()]);
  api.respond = server.protect;
  const endpoint = { url: api.url, auth: server.auth, retry: { delaysSeconds: [30, 30, 30] } };
  await world.webhookTrigger({ queue: name, endpoint });
  return {
    server,
    api,
    /** Gives the number of the token that each call carried, counted from 1. */
    async send(count = 1): Promise<number[]> {
      const before = api.requests.length;
      await world.put(name, ...Array.from({ length: count }, () => "x"));
      await world.runUntilIdle();
      const sent = api.requests.slice(before).map(({ headers }) => headers.authorization?.slice("Bearer ".length));
      return sent.map((token) => server.issued.indexOf(token ?? "") + 1);
    },
    async [Symbol.asyncDispose]() {
      server[Symbol.dispose]();
      await api[Symbol.asyncDispose]();
    },
  };
}

const sendTest = (name: string) => world.api.endpoints.test.mutate({ name });
const waiting = async (name: string) => (await world.api.queues.get.query({ name })).depth;

test("one token serves all calls and tests, and is renewed before it ends", async () => {
  await using scene = await protectedApi("shared");
  const { server, send } = scene;

  expect(await send(100)).toEqual(Array(100).fill(1));
  await world.queue("unrelated");
  expect(await sendTest("shared")).toMatchObject({ delivered: true });
  await world.advance(TOKEN_SECONDS * 0.75);
  expect([await send(), server.requests]).toEqual([[1], 1]);

  await world.advance(TOKEN_SECONDS * 0.1);
  expect([await send(), await send(2), server.requests]).toEqual([[1], [2, 2], 2]);

  await world.advance(TOKEN_SECONDS - 5);
  expect([await send(2), await waiting("shared")]).toEqual([[3, 3], 0]);
});

test("a renewal that fails holds up no call while the token lasts, and is not tried for every call", async () => {
  await using scene = await protectedApi("early");
  const { server, send } = scene;
  await send();
  server.down = true;
  await world.advance(TOKEN_SECONDS * 0.85);

  expect([await send(), await send(3), server.requests]).toEqual([[1], [1, 1, 1], 2]);
  server.down = false;
  await world.advance(10);
  expect([await send(), await send()]).toEqual([[1], [2]]);
});

test("after a 401 the token is renewed once, and the call made again in the same attempt", async () => {
  await using scene = await protectedApi("revoked");
  const { server, api, send } = scene;
  await send();
  await server.revokeAll();

  expect((await send(20)).filter((token) => token !== 1)).toEqual(Array(20).fill(2));
  const { attempts } = await world.api.endpoints.attempts.query({ name: "revoked" });
  expect(attempts.map(({ status }) => status)).toEqual(Array(21).fill(200));
  expect(attempts.map(({ detail }) => detail)).toContain("The endpoint answered 401, and then 200 with a new token.");

  api.respond = () => 401;
  expect([await send(), await send(), await send(), server.requests]).toEqual([[2, 3], [3], [3], 3]);
  await world.api.recovery.purge.mutate({ name: "revoked" });
});

test("a failing token server shows as such, and the messages go when it is back", async () => {
  await using scene = await protectedApi("outage");
  const { server, api } = scene;
  server.down = true;
  const [id = ""] = await world.put("outage", "first");
  await world.runUntilIdle();

  const detail = `The token server at ${server.auth.tokenUrl} answered 503.`;
  const timeline = await world.api.tracing.timeline.query({ id });
  expect(JSON.stringify(timeline)).toContain(`had no access token. ${detail}`);
  expect(timeline.causes[0]).toMatchObject({ kind: "tokenFailed", title: "No access token" });
  await scene.send(10);
  expect((await world.api.endpoints.health.query({ name: "outage" })).breaker).toMatchObject({ cause: detail });
  expect(api.requests).toEqual([]);

  server.down = false;
  await world.advance(40);
  await world.advance(40);
  expect([api.requests.length, server.issued.length, await waiting("outage")]).toEqual([11, 1, 0]);
});

test("a test says why the token server gave no token", async () => {
  await using scene = await protectedApi("wrong");
  const { auth, issuer } = scene.server;
  async function tried(changes: Partial<typeof auth> & { clientAuthentication?: "body" }) {
    await world.api.endpoints.patch.mutate({ name: "wrong", auth: { ...auth, ...changes } });
    const { status, cause, detail } = await sendTest("wrong");
    return status ?? `${cause}: ${detail?.replace(/^The token server at \S+ /, "")}`;
  }

  expect(await tried({ clientAuthentication: "body" })).toBe(200);
  expect(await tried({ clientSecret: "no" })).toBe(
    "token: answered 401 (invalid_client: client authentication failed).",
  );
  expect(await tried({ tokenUrl: `${issuer}/nowhere` })).toMatch(/^token: answered 404/);

  const answered = (status: number, body: string) => {
    world.receiver.answer({ status, body });
    return tried({ tokenUrl: world.receiver.url });
  };
  expect(await answered(302, "")).toBe("token: answered 302, and redirects are not followed.");
  expect(await answered(200, "<html>")).toMatch(/did not answer with a JSON object/);
  expect(await answered(200, '{"token": "x"}')).toMatch(/no usable token: "access_token"/);
  expect(await answered(200, '{"access_token": "a\\nb"}')).toMatch(/cannot be sent in a header/);
  expect(await answered(200, '{"access_token": "x", "token_type": "DPoP"}')).toMatch(/not of the type Bearer/);
  expect(await answered(200, " ".repeat(70_000))).toMatch(/larger than 64 KiB/);
  scene.api.respond = () => 204;
  expect(await answered(200, '{"access_token": "x", "expires_in": "60", "scope": [], "id_token": "y"}')).toBe(204);
});

test("the token URL of a customer's webhook is behind the customers' address guard", async () => {
  using server = await startTokenServer();
  await world.api.topics.put.mutate({ name: "events" });
  await world.api.customers.put.mutate({ name: "shop" });
  const webhook = { url: world.receiver.url, auth: server.auth };
  await world.api.subscriptions.put.mutate({ name: "shop", topic: "events", customer: "shop", webhook });
  await world.api.subscriptions.put.mutate({ name: "own", topic: "events", webhook });

  expect((await world.api.subscriptions.test.mutate({ name: "shop" })).detail).toMatch(/^The token .* not a public/);
  expect(server.requests).toBe(0);
  expect(await world.api.subscriptions.test.mutate({ name: "own" })).toMatchObject({ delivered: true });
});

test.each(["PUT", "PATCH", "DELETE"] as const)("%s is sent with the body, and shown", async (method) => {
  const name = method.toLowerCase();
  await world.webhookTrigger({ queue: name, endpoint: { method } });
  const [id = ""] = await world.put(name, "body");
  await world.runUntilIdle();
  expect(world.receiver.requests.at(-1)).toMatchObject({ method, text: "body" });
  expect(JSON.stringify(await world.api.tracing.timeline.query({ id }))).toContain(`"method":"${method}"`);

  await world.api.endpoints.patch.mutate({ name, ...(await world.api.inbox.url.query({})) });
  await sendTest(name);
  expect((await world.api.inbox.requests.query({ name })).requests).toMatchObject([{ method }]);
});

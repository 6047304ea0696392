import { createHmac } from "node:crypto";
import { gzipSync } from "node:zlib";
import Stripe from "stripe";
import { afterAll, beforeAll, expect, test } from "vitest";
import { everyRow } from "../../../test/every-row.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { readRefusalTallies } from "../../history/refusals/read-tallies.ts";
import type { SourceInput } from "./define-source.ts";

const SECRET = "whsec_the_right_one";

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

/** A source with the wrong secret, and a queue of the same name. */
async function brokenSource(name: string, settings: Partial<SourceInput> = {}) {
  await world.queue(name);
  const { api } = world;
  const { url } = await api.sources.put.mutate({ name, queue: name, provider: "stripe", secret: "wrong", ...settings });
  const post = async (body: string | Buffer, headers: Record<string, string>, query = ""): Promise<number> =>
    (await fetch(url + query, { method: "POST", body: body as BodyInit, headers })).status;
  return {
    post,
    event(payload: string, secondsAgo = 0, secret = SECRET): Promise<number> {
      const timestamp = Math.floor(world.clock.now() / 1000) - secondsAgo;
      return post(payload, {
        "stripe-signature": Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp }),
      });
    },
    mend: () => api.sources.patch.mutate({ name, secret: SECRET }),
    recoverable: () => api.refusals.recoverable.query({ name }),
    recover: (ids?: string[]) => api.refusals.recover.mutate({ name, ids }),
    refusals: async () => (await api.refusals.list.query({ source: name })).refusals,
  };
}

test("once the secret is mended, each genuine event is put once, and every other request is accounted for", async () => {
  const source = await brokenSource("mended");
  await source.event('{"id":"evt_1","type":"paid"}');
  await source.event('{"id":"evt_1","type":"paid","try":2}');
  await source.event('{"id":"evt_2"}');
  await source.event('{"id":"evt_forged"}', 0, "a guess");
  await source.event('{"id":"evt_replayed"}', 3600);
  await source.event('{"id":"evt_large"}'.padEnd(2 ** 20 + 1));
  expect(await source.recoverable()).toMatchObject({ refused: 6, ids: [], stillRefused: [{ count: 5 }], notKept: 1 });

  await world.advance(3600);
  await source.mend();
  const stillRefused = [
    { cause: expect.stringContaining("does not match"), count: 1 },
    { cause: expect.stringContaining("300 seconds"), count: 1 },
  ];
  expect(await source.recoverable()).toMatchObject({ ids: { length: 2 }, repeats: 1, stillRefused, notKept: 1 });
  const { messageIds, ...rest } = await source.recover();

  expect(rest).toEqual({ repeats: 1, stillRefused, stoppedBy: null });
  expect(await source.recover()).toMatchObject({ messageIds: [], repeats: 0 });
  expect(await source.recoverable()).toMatchObject({ refused: 6, ids: [], recovered: 3, notKept: 1 });
  expect(await world.drain("mended")).toMatchObject([
    { id: messageIds[0], body: '{"id":"evt_1","type":"paid"}', label: "paid", correlationId: "evt_1" },
    { id: messageIds[1], correlationId: "evt_2" },
  ]);
  expect((await source.refusals()).at(-1)).toMatchObject({
    canCheckAgain: false,
    recovered: { messageId: messageIds[0] },
  });
  const timeline = await world.api.tracing.timeline.query({ id: messageIds[0] as string });
  expect(JSON.stringify(timeline)).toMatch(
    /source mended, which refused its signature at .*; test had it checked again/,
  );
  expect((await world.rest("POST", "/v1/messages/erase", { id: messageIds[0] })).body).toMatchObject({ refusals: 2 });
});

test("an event that the provider has sent again is not put twice, even days later", async () => {
  const source = await brokenSource("resent");
  await source.event('{"id":"evt_1"}');
  await source.mend();
  expect(await source.event('{"id":"evt_1"}')).toBe(200);
  const [tally] = (await world.api.refusals.summary.query({ source: "resent" })).objects[0]?.tallies ?? [];
  expect(tally).toMatchObject({ code: "invalid_signature", count: 1, acceptedSince: true });
  const { acceptedAt } = await readRefusalTallies(world.services, world.scope.tenantId);
  expect([...acceptedAt.values()]).toContain(world.clock.now());

  await world.advance(2 * 86_400);

  expect(await source.recover()).toMatchObject({ messageIds: [], repeats: 1 });
  const messages = await world.drain("resent");
  expect(messages).toHaveLength(1);
  await world.rest("POST", "/v1/messages/erase", { id: messages[0]?.id });
  expect(await source.refusals()).toEqual([]);
});

test("two checks at once put an event with no id once, and only the signature is kept of its credentials", async () => {
  const hmac = { header: "Authorization" } as SourceInput["hmac"];
  const source = await brokenSource("plain", { provider: "hmac", hmac });
  const coded = gzipSync("an event");
  const signature = createHmac("sha256", SECRET).update(coded).digest("hex");
  const headers = { authorization: signature, "content-encoding": "gzip", cookie: "s=crumbs" };
  await source.post(coded, headers, "?access_token=hush&shop=7");
  await source.mend();
  await source.refusals();
  expect(await everyRow(world)).not.toContain(signature);
  const { sealed } = await world.services.prisma.refusedRequest.findFirstOrThrow({ where: { senderName: "plain" } });
  expect(JSON.stringify(world.services.vault.open(sealed as string))).not.toMatch(/crumbs|hush/);

  await Promise.all([source.recover(), source.recover()]);

  const messages = await world.drain("plain");
  expect(messages).toMatchObject([{ body: "an event" }]);
  expect(JSON.stringify(messages)).not.toContain(signature);
});

test("only the requests that were shown are put, and a full queue leaves the rest for later", async () => {
  const source = await brokenSource("small");
  for (const n of [1, 2, 3]) await source.event(`{"id":"evt_${n}"}`);
  await source.mend();
  const { ids } = await source.recoverable();
  await world.queue("small", { maxDepth: 1 });

  expect(await source.recover(ids.slice(1))).toMatchObject({
    messageIds: { length: 1 },
    stoppedBy: expect.stringContaining("full"),
  });
  expect((await source.recoverable()).ids).toEqual([ids[0], ids[2]]);
});

test("the tenant is told more than the caller when a source's queue is full, and hears of a deleted source", async () => {
  const source = await brokenSource("ended", { secret: SECRET });
  await world.queue("ended", { maxDepth: 0 });
  expect(await source.event('{"id":"evt_full"}')).toBe(429);
  await world.api.sources.delete.mutate({ name: "ended" });
  expect(await source.event('{"id":"evt_gone"}')).toBe(404);

  expect((await world.api.refusals.list.query({ queue: "ended" })).refusals).toMatchObject([
    { sender: { type: "source", name: "ended" }, cause: "The source has been deleted.", correlationId: "evt_gone" },
    { cause: expect.stringContaining('"ended"'), code: "queue_full", canCheckAgain: false },
  ]);
});

test("an event is recovered although a source of the same name on another manager has put it", async () => {
  const [name, manager, payload] = ["namesake", "EU", '{"id":"evt_for_both","type":"paid"}'];
  const source = await brokenSource(name);
  await world.api.managers.put.mutate({ name: manager });
  await world.queue(name, { manager });
  const { url } = await world.api.sources.put.mutate({
    name,
    manager,
    queue: name,
    provider: "stripe",
    secret: SECRET,
  });
  const timestamp = Math.floor(world.clock.now() / 1000);
  const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret: SECRET, timestamp });
  await fetch(url, { method: "POST", body: payload, headers: { "stripe-signature": signature } });
  await source.event(payload);
  await source.mend();

  expect(await source.recover()).toMatchObject({ messageIds: { length: 1 }, repeats: 0 });
  expect(await world.drain(name, manager)).toMatchObject([{ body: payload }]);
  expect(await world.drain(name)).toMatchObject([{ body: payload }]);
});

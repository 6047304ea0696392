import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { newCustomer, openPortal } from "../../../test/portal.ts";
import { callsTo, publish, subscribe } from "../../../test/topics.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { readAudit } from "../../identity/tenants/read-audit.ts";
import { asOnlyRecovery } from "./limits.ts";
import { admitVisit } from "./visit.ts";

const since = "2000-01-01T00:00:00Z";
let world: World;

beforeAll(async () => {
  world = await createWorld();
  const labels = [
    { name: "invoice.paid", description: "Paid in full.", example: '{"total":1}' },
    { name: "invoice.sent" },
  ];
  await world.api.topics.put.mutate({ name: "events", labels });
});
beforeEach(() => {
  world.receiver.respond = ({ path }) => (path.includes("wrong") ? { status: 404, body: "No such page" } : 200);
});
afterAll(() => world[Symbol.asyncDispose]());

const at = (path: string): string => `${world.receiver.url}/${path}`;

test("a customer adds an endpoint, gets signed events of its types, and has what it missed sent", async () => {
  const { portal } = (await newCustomer(world, "first")).api;
  await publish(world, { body: "1", customer: "first", label: "invoice.paid" });
  await world.runUntilIdle();
  const { id: endpointId, secret } = await portal.addEndpoint.mutate({
    url: at("first"),
    eventTypes: ["invoice.paid"],
  });
  await publish(
    world,
    ...["invoice.sent", "invoice.paid"].map((label) => ({ body: `"${label}"`, customer: "first", label })),
  );
  await world.runUntilIdle();
  const verified = (key: string): unknown => {
    const { text, headers } = world.receiver.requests.at(-1) ?? { text: "", headers: {} };
    return new Webhook(key).verify(text, headers as Record<string, string>);
  };
  expect(verified(secret)).toBe("invoice.paid");

  expect(await portal.sendMissed.mutate({ endpointId, since })).toMatchObject({ sent: 1, nextCursor: null });
  await world.runUntilIdle();
  expect(callsTo(world, "first")).toEqual(['"invoice.paid"', "1"]);

  const rotated = await portal.rotateSecret.mutate({ id: endpointId });
  expect(await portal.revealSecret.mutate({ id: endpointId })).toEqual({ secret: rotated.secret });
  expect(await portal.sendTest.mutate({ endpointId, eventType: "invoice.paid" })).toMatchObject({ delivered: true });
  expect([verified(secret), verified(rotated.secret)]).toEqual([{ total: 1 }, { total: 1 }]);
  expect((await portal.endpoint.query({ id: endpointId })).oldSecretsEndAt).toEqual([rotated.overlapEndsAt]);
});

test("a customer reads a failure, mends the URL, recovers it, and sends it once more", async () => {
  const { portal } = (await newCustomer(world, "mender")).api;
  await subscribe(world, "wrong", { customer: "mender" }, { retry: { delaysSeconds: [] } });
  const [id = ""] = await publish(world, { body: "{}", customer: "mender", label: "invoice.paid" });
  await world.runUntilIdle();
  const [endpoint] = (await portal.endpoints.query({})).endpoints;
  const endpointId = endpoint?.id ?? "";
  expect(endpoint).toMatchObject({
    status: "failing",
    failed: 1,
    lastFailure: { status: 404, urlChangedSince: false },
  });
  const found = await portal.deliveries.query({ endpointId, status: "failed", eventType: "invoice.paid" });
  expect(found.deliveries).toMatchObject([{ id, eventType: "invoice.paid", lastStatus: 404 }]);
  expect(await portal.delivery.query({ endpointId, id })).toMatchObject({
    body: "{}",
    attemptLog: [{ response: "No such page" }],
  });

  const mended = await portal.editEndpoint.mutate({ id: endpointId, url: at("mended") });
  expect(mended.lastFailure?.urlChangedSince).toBe(true);
  expect((await portal.recover.mutate({ endpointId, since })).sent).toBe(1);
  await world.runUntilIdle();
  expect(await portal.sendAgain.mutate({ endpointId, id })).toEqual({ outcome: "queued" });
  await world.runUntilIdle();
  expect(callsTo(world, "mended")).toEqual(["{}", "{}"]);
  expect(await portal.endpoint.query({ id: endpointId })).toMatchObject({ status: "active", failed: 0 });
});

test("an endpoint says why it was switched off, and resuming it sends what was kept", async () => {
  const { portal } = (await newCustomer(world, "gone")).api;
  const { id } = await portal.addEndpoint.mutate({ url: at("gone") });
  world.receiver.answer(410);
  await publish(world, { body: "1", customer: "gone" });
  await world.runUntilIdle();
  expect(await portal.endpoint.query({ id })).toMatchObject({ status: "switchedOff", switchedOff: "gone", waiting: 1 });

  expect(await portal.editEndpoint.mutate({ id, paused: false })).toMatchObject({ switchedOff: null });
  await world.advance(10);
  expect(callsTo(world, "gone")).toEqual(["1", "1"]);
});

test("an edit keeps what the tenant set, is audited as the customer's, and cannot move credentials", async () => {
  const customer = await newCustomer(world, "guarded");
  const settings = { customer: "guarded", labels: ["invoice.*"], conditions: ["json.total > 0"], maxDepth: 7 };
  await subscribe(world, "guarded", settings, {
    headers: { "x-key": "the tenant's" },
    timeoutSeconds: 3,
    rateLimit: 5,
  });
  const before = await world.api.subscriptions.get.query({ name: "guarded" });
  const [{ id, urlLocked }] = (await customer.rest("GET", "/v1/portal/endpoints")).body.endpoints;
  const edit = async (body: object) => (await customer.rest("PATCH", `/v1/portal/endpoints/${id}`, body)).body;

  expect(urlLocked).toBe(true);
  expect(await edit({ url: at("elsewhere") })).toMatchObject({ status: 400, field: "url" });
  for (const field of ["conditions", "headers", "timeoutSeconds", "retry", "maxDepth", "customer"])
    expect((await edit({ [field]: [] })).field).toBe(field);
  const labels = ["invoice.*", "invoice.sent"];
  await edit({ description: "Ours", eventTypes: labels, url: at("guarded") });

  const after = await world.api.subscriptions.get.query({ name: "guarded" });
  expect(after).toEqual({ ...before, description: "Ours", labels, etag: after.etag });
  const { entries } = await readAudit(world.services, world.scope, { limit: 1 });
  expect(entries).toMatchObject([{ action: "subscription.updated", actor: { type: "customer", name: "guarded" } }]);
});

test("a change holds to the version that the customer saw", async () => {
  const customer = await newCustomer(world, "versioned");
  const { id, etag } = await customer.api.portal.addEndpoint.mutate({ url: at("versioned") });
  const path = `/v1/portal/endpoints/${id}`;
  const edited = await customer.rest("PATCH", path, { paused: true }, { "if-match": `"${etag}"` });
  expect(edited.body.status).toBe("paused");

  for (const [method, to] of [
    ["PATCH", path],
    ["POST", `${path}/secret/rotate`],
    ["DELETE", path],
  ] as const) {
    const { body } = await customer.rest(method, to, {}, { "if-match": etag });
    expect(body).toMatchObject({ status: 412, detail: expect.stringMatching(/^The endpoint has changed/) });
  }
  expect((await customer.rest("DELETE", path, {}, { "if-match": edited.body.etag })).status).toBe(200);
  expect((await customer.rest("GET", path)).status).toBe(404);
});

test("a rotation too many says what to do", async () => {
  const { portal } = (await newCustomer(world, "rotator")).api;
  const { id } = await portal.addEndpoint.mutate({ url: at("rotator") });
  for (let count = 0; count < 10; count++) await portal.rotateSecret.mutate({ id });
  await expect(portal.rotateSecret.mutate({ id })).rejects.toThrow("10 earlier secrets still sign.");
});

test("a wrong URL or event type is refused with its cause", async () => {
  const customer = await newCustomer(world, "typist");
  const refusal = async (body: object) => (await customer.rest("POST", "/v1/portal/endpoints", body)).body.detail;
  const { host } = new URL(world.receiver.url);
  for (const url of [`${host}/hook`, `ftp://${host}`, "https://", at("a b")])
    expect(await refusal({ url })).toBe(
      "url: must be a whole URL with no spaces, such as https://example.com/webhooks",
    );
  expect(await refusal({ url: `http://me:secret@${host}` })).toBe("url: cannot hold a user name or password");
  expect(await refusal({ url: at("typist"), eventTypes: ["invoice.payd"] })).toContain('Did you mean "invoice.paid"?');
  expect(await refusal({ url: at("typist"), description: "x".repeat(300_000) })).toContain("The limit is 256 KiB");
});

test("a private address is refused when it is typed, unless the operator has opened it to customers", async () => {
  await using closed = await createWorld({ env: { SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "" } });
  await closed.api.topics.put.mutate({ name: "events" });
  const { portal } = (await newCustomer(closed, "insider")).api;
  for (const host of ["127.0.0.1", "localhost"]) {
    const url = closed.receiver.url.replace("127.0.0.1", host);
    await expect(portal.addEndpoint.mutate({ url })).rejects.toThrow(`url: ${host} is not a public address.`);
  }
});

test("a link shows only its own topic's webhooks, and the others count against the limit", async () => {
  const { portal } = (await newCustomer(world, "small", { maxSubscriptions: 3 })).api;
  await world.api.topics.put.mutate({ name: "other" });
  await world.queue("inbox");
  await subscribe(world, "on-other", { customer: "small", topic: "other" });
  await subscribe(world, "on-queue", { customer: "small", webhook: null, queue: "inbox" });
  expect(await portal.endpoints.query({})).toEqual({ endpoints: [], maxEndpoints: 1 });

  const added = await Promise.allSettled([1, 2, 3].map(() => portal.addEndpoint.mutate({ url: at("small") })));
  const refusals = added.flatMap((it) => (it.status === "rejected" ? it.reason.message : []));
  expect(refusals).toEqual(Array(2).fill("You have reached your limit of 1 endpoint."));
});

test("changes and tests are limited for each customer, over all its links and all processes", async () => {
  const busy = await newCustomer(world, "busy");
  const process = await world.addProcess("web");
  const again = await openPortal(process, "busy");
  const { id } = await busy.api.portal.addEndpoint.mutate({ url: at("busy") });
  const flood = async (count: number, method: string, path: string): Promise<number> => {
    const calls = Array.from({ length: count }, (_, n) => (n % 2 ? busy : again).rest(method, path, {}));
    const refused = (await Promise.all(calls)).filter(({ status }) => status !== 200);
    for (const { status, headers } of refused) expect([status, headers.get("retry-after")]).toEqual([429, "60"]);
    return count - refused.length;
  };
  expect(await flood(24, "PATCH", `/v1/portal/endpoints/${id}`)).toBe(19);
  expect(await flood(12, "POST", `/v1/portal/endpoints/${id}/test`)).toBe(10);
  expect(callsTo(world, "busy")).toHaveLength(10);

  await (await newCustomer(world, "calm")).api.portal.addEndpoint.mutate({ url: at("calm") });
  world.clock.advance(60_000);
  expect(await flood(1, "PATCH", `/v1/portal/endpoints/${id}`)).toBe(1);
});

test("requests are limited, and one that is known to be over the limit writes nothing", async () => {
  const reader = await newCustomer(world, "reader");
  const { attemptCount } = world.services.prisma;
  await attemptCount.deleteMany();
  await reader.api.portal.session.query({});
  await attemptCount.updateMany({ data: { count: 599 } });
  await reader.api.portal.session.query({});
  await expect(reader.api.portal.session.query({})).rejects.toThrow(
    "The limit is 600 requests a minute. Try again in 60 s.",
  );

  await attemptCount.deleteMany();
  expect((await reader.rest("GET", "/v1/portal")).status).toBe(429);
  expect(await attemptCount.count()).toBe(0);
});

test("a customer cannot add and delete endpoints without end", async () => {
  const { portal } = (await newCustomer(world, "fickle")).api;
  for (let made = 0; made < 20; made++) {
    if (made === 10) world.clock.advance(60_000);
    await portal.deleteEndpoint.mutate({ id: (await portal.addEndpoint.mutate({ url: at("fickle") })).id });
  }
  world.clock.advance(60_000);
  await expect(portal.addEndpoint.mutate({ url: at("fickle") })).rejects.toThrow(
    "The limit is 20 new endpoints a day.",
  );
});

test("a customer has one recovery at a time", async () => {
  const customer = await newCustomer(world, "eager");
  const { id: endpointId } = await customer.api.portal.addEndpoint.mutate({ url: at("eager") });
  const { services } = world;
  const visit = await admitVisit(services, `Bearer ${customer.token}`);
  const recover = () => customer.api.portal.recover.mutate({ endpointId, since });

  await asOnlyRecovery({ ...visit, services }, () =>
    expect(recover()).rejects.toThrow("Another recovery is under way."),
  );
  expect((await recover()).sent).toBe(0);
});

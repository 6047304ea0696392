import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { numbered } from "../../../test/webhook-checks.ts";
import { createWorld } from "../../../test/world.ts";

const NO_NETWORKS = { env: { SIGNALBOX_ALLOW_NETWORKS: "" } };

async function requestsOf(tenant: TenantClient) {
  return (await tenant.api.inbox.requests.query({ name: "orders" })).requests;
}

test("the inbox takes a signed call with no network allowed, fails the first, and records no credential", async () => {
  await using world = await createWorld(NO_NETWORKS);
  const { url } = await world.api.inbox.url.query({ failFirst: 1 });
  const auth = { type: "header", name: "X-Pass", value: "open sesame" } as const;
  const { secret = "" } = await world.webhookTrigger({ queue: "orders", endpoint: { url, auth } });

  await world.put("orders", '{"total":1}');
  await world.advance(10);

  const requests = await requestsOf(world);
  expect(requests).toMatchObject([
    { number: 2, status: 200 },
    { number: 1, status: 503 },
  ]);
  const { headers = {}, bodyBase64 = "" } = requests[0] ?? {};
  const at = new Date(Number(headers["webhook-timestamp"]) * 1000);
  expect(headers["webhook-signature"]).toBe(
    new Webhook(secret).sign(headers["webhook-id"] ?? "", at, atob(bodyBase64)),
  );
  expect(headers["x-pass"]).toBe("[secret]");
  expect(await world.depth("orders")).toBe(0);
});

test("it keeps the tenant's own last 50, cut to 64 KiB, for less than an hour", async () => {
  await using world = await createWorld(NO_NETWORKS);
  const other = await world.addTenant("other");
  const endpoint = await world.api.inbox.url.query({});
  for (const tenant of [world, other]) await tenant.webhookTrigger({ queue: "orders", endpoint, serialized: true });

  await world.put("orders", ...numbered(59), "x".repeat(100_000));
  await world.runUntilIdle();

  const requests = await requestsOf(world);
  expect(requests.map(({ number }) => number)).toEqual(numbered(50).map((n) => 60 - Number(n)));
  expect(requests[0]).toMatchObject({ size: 100_000, truncated: true, bodyBase64: btoa("x".repeat(65_536)) });
  expect(await requestsOf(other)).toEqual([]);
  await world.advance(55 * 60);
  expect(await world.services.prisma.inboxRequest.count()).toBe(0);
});

test("a share of 1 fails every call, and clearing counts afresh", async () => {
  await using world = await createWorld(NO_NETWORKS);
  await world.api.endpoints.put.mutate({ name: "orders", ...(await world.api.inbox.url.query({ failShare: 1 })) });
  const call = () => world.rest("POST", "/v1/endpoints/orders/test", {});

  await call();
  await world.api.inbox.clear.mutate({ name: "orders" });
  await call();

  expect(await requestsOf(world)).toMatchObject([{ number: 1, status: 503 }]);
});

test("a loopback URL that only mentions the inbox is refused as before", async () => {
  await using world = await createWorld(NO_NETWORKS);
  await world.api.endpoints.put.mutate({ name: "orders", url: `${world.receiver.url}/inbox.signalbox.invalid` });

  const { body } = await world.rest("POST", "/v1/endpoints/orders/test", {});

  expect(body.detail).toContain("SIGNALBOX_ALLOW_NETWORKS");
  expect(world.receiver.connections).toBe(0);
});

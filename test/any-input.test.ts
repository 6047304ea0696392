import { sign } from "@octokit/webhooks-methods";
import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { describeProcedures } from "../server/interfaces/api/describe-procedures.ts";
import { otherRoutes } from "../server/interfaces/openapi/other-routes.ts";
import { appRouter } from "../server/interfaces/routers/app-router.ts";
import { arbitraryInputs, oddVariants, pinAddresses } from "./arbitrary-inputs.ts";
import { type Furniture, furnishTenant, SOURCE_SECRET } from "./furnish-tenant.ts";
import { MailServer } from "./mail-server.ts";
import { openPortal } from "./portal.ts";
import type { RestAnswer, TenantClient } from "./tenant-client.ts";
import { createWorld, type World } from "./world.ts";

const CASES_A_ROUTE = Number(process.env.SIGNALBOX_TEST_CASES ?? 12);
/** The first two are a NUL and half of a surrogate pair. */
const ODD_VALUES_A_FIELD = Math.ceil(CASES_A_ROUTE / 6);
const SEED = Number(process.env.SIGNALBOX_TEST_SEED ?? 1);
/** So that an object is still whole when it is read, and still there when it is changed. */
const METHODS = ["GET", "POST", "PATCH", "PUT", "DELETE"];

const routes = [
  ...describeProcedures(appRouter).flatMap(({ path, meta: { rest }, input }) =>
    rest ? { feature: path.split(".")[0], rest, input, rawBody: false } : [],
  ),
  ...otherRoutes.map(({ rest, input, rawBody = false }) => ({ feature: "other", rest, input, rawBody })),
]
  .map((route) => ({ ...route, method: route.rest.split(" ")[0] ?? "", pattern: route.rest.split(" ")[1] ?? "" }))
  .sort((a, b) => METHODS.indexOf(a.method) - METHODS.indexOf(b.method));

let world: World;
let mail: MailServer;

beforeAll(async () => {
  mail = await MailServer.start();
  world = await createWorld({
    env: { SIGNALBOX_ALLOW_NETWORKS: "", SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "", SIGNALBOX_SMTP_URL: mail.url },
  });
});
afterAll(async () => {
  await using _mail = mail;
  await using _world = world;
  expect(world.receiver.connections).toBe(0);
});

/** Half of a surrogate pair has no spelling in a URL, so it goes as the bytes that a careless encoder writes. */
function escaped(value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
  return encodeURIComponent(text.toWellFormed()).replaceAll("%EF%BF%BD", "%ED%A0%80");
}

async function send(
  tenant: TenantClient,
  route: (typeof routes)[number],
  given: Record<string, unknown>,
): Promise<RestAnswer> {
  const own = {
    url: world.receiver.url,
    path: "/hook",
    host: "127.0.0.1",
    connectionName: "127.0.0.1",
    emails: ["ops@loopback.test"],
  };
  // The clock stands still, so a wait would never end.
  const input = pinAddresses(given, { ...own, waitSeconds: 0 });
  const path = route.pattern.replace(/:(\w+)/g, (_, key) => {
    const value = escaped(input[key]);
    delete input[key];
    return value;
  });
  if (route.method !== "GET" && !route.rawBody) return tenant.rest(route.method, path, input);
  const query = Object.entries(input).flatMap(([key, value]) =>
    [value ?? []].flat().map((one) => `${key}=${escaped(one)}`),
  );
  const body = route.rawBody ? JSON.stringify(given) : undefined;
  const headers = body ? { "x-hub-signature-256": await sign(SOURCE_SECRET, body) } : undefined;
  return tenant.rest(route.method, `${path}?${query.join("&")}`, body, headers);
}

/** The furnished tenant's customer, and the ids that it knows. */
async function asCustomer(tenant: TenantClient, furniture: Furniture): Promise<[TenantClient, Furniture]> {
  const customer = await openPortal(tenant, "a");
  const endpointId = (await customer.api.portal.endpoints.query({})).endpoints[0]?.id ?? "";
  const { deliveries } = await customer.api.portal.deliveries.query({ endpointId });
  return [customer, { ...furniture, ids: [endpointId, endpointId, ...deliveries.map(({ id }) => id)] }];
}

test("a furnished tenant has messages in every state", async () => {
  await furnishTenant(world, world);
  const search = routes.find(({ rest }) => rest === "GET /v1/messages")?.input as z.ZodObject;
  const { enum: states = [] } = z.toJSONSchema(search.shape.state);

  const missing = [];
  for (const state of states)
    if ((await world.rest("GET", `/v1/messages?state=${state}`)).body.messages.length === 0) missing.push(state);

  expect(states).toContain("stuck");
  expect(missing).toEqual([]);
});

test.each([...Map.groupBy(routes, ({ feature }) => feature)])(
  "no input to a route of %s gives a 5xx",
  async (feature, own) => {
    const owner = await world.addTenant(`${feature}`.toLowerCase());
    const furnished = await furnishTenant(world, owner);
    const [tenant, furniture] = feature === "portal" ? await asCustomer(owner, furnished) : [owner, furnished];
    // Among all the names and ids, too few would be these kinds' own.
    if (feature === "topics") furniture.names = ["events", "events", "a", "new"];
    if (feature === "subscriptions" || feature === "customers")
      Object.assign(furniture, { names: ["a", "a", "failing", "plain", "new"], ids: furniture.published });
    let succeeded = 0;

    for (const route of own) {
      const schema = z.toJSONSchema(route.input ?? z.object({}), { io: "input", unrepresentable: "any" });
      const tried = new Set<string>();
      const property = fc.property(arbitraryInputs(schema, furniture), async (input) => {
        const { status } = await send(tenant, route, input);
        expect(status).toBeLessThan(500);
        if (status >= 300) return;
        succeeded++;
        // An input that works reaches deepest, so each of its fields is made wrong in turn.
        for (const variant of oddVariants(structuredClone(input), tried, ODD_VALUES_A_FIELD)) {
          const answer = await send(tenant, route, variant);
          expect.soft(answer.status, `${route.rest} ${JSON.stringify(variant)}`).toBeLessThan(500);
        }
      });
      await expect
        .soft(fc.assert(property, { seed: SEED, numRuns: CASES_A_ROUTE }), route.rest)
        .resolves.toBeUndefined();
      await world.advance(1);
    }

    expect(succeeded).toBeGreaterThan(0);
  },
);

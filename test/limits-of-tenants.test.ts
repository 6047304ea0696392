import { afterAll, beforeAll, expect, test } from "vitest";
import { changeTenant } from "../server/catalog/change-tenant.ts";
import { type CappedServer, startCappedServer } from "./capped-server.ts";
import { expectProblem, MiB, many, x } from "./limit-checks.ts";
import type { RestAnswer, TenantClient } from "./tenant-client.ts";
import { refused, signedIn, Visitor } from "./visitor.ts";
import { createWorld } from "./world.ts";

let server: CappedServer;

beforeAll(async () => {
  server = await startCappedServer();
});
afterAll(() => server[Symbol.asyncDispose]());

interface Counted {
  most: number;
  code: string;
  detail: RegExp;
  prepare(tenant: TenantClient, name: string): Promise<unknown>;
  add(tenant: TenantClient, n: number): Promise<RestAnswer>;
}

const counted: Record<string, Counted> = {
  depth: {
    most: 3,
    code: "queue_full",
    detail: /full.* 3\b/,
    prepare: (tenant) => tenant.queue("q", { maxDepth: 3 }),
    add: (tenant) => tenant.rest("POST", "/v1/queues/q/messages", "one"),
  },
  objects: {
    most: 3,
    code: "quota_exceeded",
    detail: /\d+ objects/,
    async prepare(tenant, name) {
      const { objects } = await tenant.api.accounts.usage.query({});
      await changeTenant(server.world.services, "test", { name, quotas: { objects: objects + 3 } });
    },
    add: (tenant, n) => tenant.rest("PUT", `/v1/queues/q${n}`),
  },
  credentials: {
    most: 100,
    code: "conflict",
    detail: /100 credentials/,
    prepare: (tenant) => tenant.api.channels.put.mutate({ name: "in", type: "receiver" }),
    add: (tenant) => tenant.rest("POST", "/v1/channels/in/credentials", { queues: ["q"] }),
  },
  jobs: {
    most: 20,
    code: "quota_exceeded",
    detail: /20 jobs/,
    prepare: (tenant) => tenant.put("q", ...many(1000, String)),
    add: (tenant) => tenant.rest("POST", "/v1/queues/q/purge", { perSecond: 1 }),
  },
};

test.each(Object.entries(counted))("the limit of %s can be reached, and one more is refused", async (name, limit) => {
  const tenant = await server.addTenant(name);
  await limit.prepare(tenant, name);

  for (let n = 0; n < limit.most; n++) {
    const { status, body } = await limit.add(tenant, n);
    expect(status, body.detail).toBeLessThan(300);
  }

  expectProblem(await limit.add(tenant, limit.most), limit.code, limit.detail);
});

test("one receive gives 8 MiB of bodies, and leaves the next byte for the next", async () => {
  const tenant = await server.addTenant("reader");
  await tenant.put("q", x(4 * MiB), x(4 * MiB - 1), "x", "x");

  expect(await tenant.receive("q")).toHaveLength(3);
  expect(await tenant.receive("q")).toMatchObject([{ body: "x", backoutCount: 0 }]);
});

test("a tenant can have 5,000 tokens, and one more once it has revoked one", async () => {
  await using world = await createWorld();
  const { tokens } = (await signedIn(world, "owner")).api.accounts;
  const { tenantId } = world.scope;
  await world.services.prisma.token.createMany({
    data: many(4998, (n) => ({ tenantId, id: `tok_${n}`, name: "old", digest: `${n}`, lastFour: "0000", grants: [] })),
  });

  const { id } = await tokens.create.mutate({ name: "last" });
  await expect(tokens.create.mutate({ name: "more" })).rejects.toMatchObject({
    ...refused("conflict"),
    message: expect.stringContaining("5000 tokens"),
  });
  await tokens.revoke.mutate({ id });
  expect(await tokens.create.mutate({ name: "more" })).toHaveProperty("token");
});

test("an account is stopped after fifty failures, whichever addresses they come from", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_TRUST_PROXY: "127.0.0.1" } });
  const visitor = new Visitor(world.url);
  // What is no email address fails without the cost of hashing a password.
  const failFrom = async (n: number) =>
    (await visitor.auth("sign-in/email", { email: "ann", password: "wrong" }, { "x-forwarded-for": `192.0.2.${n}` }))
      .status;

  for (let n = 0; n < 50; n++) expect(await failFrom(n)).toBe(400);

  expect(await failFrom(50)).toBe(429);
});

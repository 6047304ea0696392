import { afterAll, beforeAll, expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";
import { readRefusalTallies } from "./read-tallies.ts";
import { MAX_WHOLE_BYTES, NO_OBJECT, type Refused, TENANT_LIMITS } from "./refused.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

/** A new tenant, and a way to refuse as its routes do, but faster than requests could be sent. */
async function tenantNamed(name: string) {
  const client = await world.addTenant(name);
  const { id: tenantId } = await world.services.prisma.tenant.findUniqueOrThrow({ where: { name } });
  const { refusals, pool } = world.services;
  const usual: Refused = {
    ...{ tenantId, kind: "put", sender: { type: "token", id: "tok_1", name: "shop" }, address: "10.0.0.1" },
    ...{ objectId: 1, queue: { name: "orders", manager: "main" }, code: "queue_full", cause: "It is full." },
    content: () => ({ bodyStart: "flood" }),
  };
  const refuse = (changes: Partial<Refused>): void => refusals.record({ ...usual, ...changes }, world.clock.now());
  return {
    refuse,
    /** Each turn is one write, five minutes after the last, so that the sampler lets in all that it ever does. */
    async flood(turns: number, each: number, changesOf: (n: number) => Partial<Refused>): Promise<void> {
      for (let turn = 0; turn < turns; turn++) {
        for (let n = 0; n < each; n++) {
          refusals.record({ ...usual, ...changesOf(turn * each + n) }, world.clock.now() + turn * 300_000);
        }
        await refusals.save(tenantId);
      }
    },
    rare: async () => (await client.api.refusals.list.query({ text: "rare" })).refusals,
    tallies: () => readRefusalTallies(world.services, tenantId),
    async stored(): Promise<typeof TENANT_LIMITS> {
      const { rows } = await pool.query(
        `select count(*) as requests, coalesce(sum(octet_length(body)), 0) as "wholeBytes",
           (select count(*) from refusal_tally where tenant_id = $1) as tallies from refused_request where tenant_id = $1`,
        [tenantId],
      );
      return rows[0];
    },
  };
}

const rare = { content: () => ({ bodyStart: "rare" }) };
const anotherToken = { sender: { type: "token", id: "tok_2", name: "till" } } as const;

test.each<[string, (n: number) => Partial<Refused>, Partial<Refused>]>([
  ["one-queue", () => ({}), { objectId: 2 }],
  ["one-address", () => ({}), { address: "10.0.0.2" }],
  ["many-causes", (n) => ({ cause: `${n}`, address: `10.1.${n >> 8}.${n & 255}` }), { code: "too_large" }],
  ["missing-names", (n) => ({ objectId: NO_OBJECT, queue: { name: `q${n}`, manager: "main" } }), {}],
  ["many-queues", (n) => ({ objectId: 10 + n }), anotherToken],
])(
  "a flood over %s is counted whole, stays within the limits and spares a rare refusal",
  async (name, flooding, other) => {
    const tenant = await tenantNamed(name);
    tenant.refuse({ ...rare, ...other });

    await tenant.flood(10, 3000, flooding);

    const { requests, tallies } = await tenant.stored();
    expect(requests).toBeGreaterThan(TENANT_LIMITS.requests / 2);
    expect(requests).toBeLessThanOrEqual(TENANT_LIMITS.requests);
    expect(tallies).toBeLessThanOrEqual(TENANT_LIMITS.tallies);
    expect(await tenant.rare()).toHaveLength(1);
    const counted = await tenant.tallies();
    expect(counted.tenant?.count).toBe(30_001);
    expect(counted.byObject.has(other.objectId ?? 1)).toBe(true);
  },
);

test("a rare refusal that comes in the middle of a flood is kept, and most of the flood is never looked at", async () => {
  const tenant = await tenantNamed("amid");
  let lookedAt = 0;

  for (let n = 0; n < 50_000; n++) tenant.refuse({ address: `${n}`, content: () => ({ size: ++lookedAt }) });
  tenant.refuse({ ...rare, objectId: 2 });

  expect(await tenant.rare()).toHaveLength(1);
  expect(lookedAt).toBe(250);
});

test("large requests to one source do not take the room in which another's is kept whole", async () => {
  const tenant = await tenantNamed("large");
  const toSource = (id: number, bodyStart: string, body: Buffer): Partial<Refused> => ({
    ...{ kind: "source", objectId: id, sender: { type: "source", id: `${id}`, name: "in" }, code: "invalid_signature" },
    content: () => ({ bodyStart, whole: { sealed: "headers", body } }),
  });
  const large = Buffer.alloc(MAX_WHOLE_BYTES);
  tenant.refuse(toSource(1, "rare", large));

  await tenant.flood(5, 20, () => toSource(2, "flood", large));

  const { wholeBytes } = await tenant.stored();
  expect(wholeBytes).toBeGreaterThan(TENANT_LIMITS.wholeBytes / 2);
  expect(wholeBytes).toBeLessThanOrEqual(TENANT_LIMITS.wholeBytes);
  expect(await tenant.rare()).toMatchObject([{ canCheckAgain: true }]);
});

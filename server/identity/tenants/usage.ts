import { z } from "zod";
import type { Tenant } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { Quotas } from "./quotas.ts";
import { storedBytes } from "./stored-bytes.ts";

export const Usage = z.object({
  quotas: Quotas,
  storedBytes: z.number(),
  objects: z.number(),
  customers: z.number(),
  subscriptions: z.number(),
  waiting: z.number().describe("Messages in all queues now."),
  arrived: z.number().describe("Messages that have ever reached a queue. The difference of two readings is a rate."),
  at: z.iso.datetime(),
});
export type Usage = z.infer<typeof Usage>;

type Counted = "objects" | "customers" | "subscriptions";

const KINDS = {
  objects: { notIn: ["customer", "subscription"] },
  customers: "customer",
  subscriptions: "subscription",
};

/** `loaded` are the tenant's settings, if they are at hand. They spare counting what can be 300,000 rows. */
export async function usageOf(
  { prisma, pool, clock }: Platform,
  { id, quotas }: Tenant,
  loaded?: { countAgainst(quota: Counted): number },
): Promise<Usage> {
  const { rows } = await pool.query<{ waiting: number; arrived: number }>(
    "select sum(depth)::int8 as waiting, sum((data->>'arrived')::int8)::int8 as arrived from queue_state where tenant_id = $1",
    [id],
  );
  const forgotten = await prisma.forgotten.findUnique({ where: { tenantId: id } });
  const count = async (quota: Counted): Promise<number> =>
    loaded?.countAgainst(quota) ??
    prisma.definition.count({ where: { tenantId: id, kind: KINDS[quota], deleted: false } });
  return {
    quotas: Quotas.parse(quotas),
    storedBytes: await storedBytes(pool, id),
    objects: await count("objects"),
    customers: await count("customers"),
    subscriptions: await count("subscriptions"),
    waiting: rows[0]?.waiting ?? 0,
    arrived: (rows[0]?.arrived ?? 0) + Number(forgotten?.arrived ?? 0),
    at: new Date(clock.now()).toISOString(),
  };
}

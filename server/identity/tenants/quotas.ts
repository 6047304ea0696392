import { z } from "zod";

export const Quotas = z.strictObject({
  putsPerSecond: z.int().min(1).default(500_000),
  storedBytes: z
    .int()
    .min(1)
    .default(500 * 2 ** 30),
  objects: z.int().min(1).default(100_000),
  customers: z.int().min(0).default(100_000),
  subscriptions: z.int().min(0).default(200_000),
  callsInFlight: z.int().min(1).default(1000),
});
export type Quotas = z.infer<typeof Quotas>;

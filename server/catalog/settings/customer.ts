import { z } from "zod";
import { Description, text } from "../names.ts";

export const CustomerSettings = z.strictObject({
  description: Description,
  displayName: text(128).default("").describe("What the portal calls the customer."),
  maxSubscriptions: z.int().min(0).max(1000).default(10),
});
export type CustomerSettings = z.infer<typeof CustomerSettings>;

import { z } from "zod";
import { Address, Description } from "../names.ts";

export const SourceSettings = z.strictObject({
  description: Description,
  queue: Address,
  provider: z.enum(["stripe", "github", "standard-webhooks", "hmac"]),
});
export type SourceSettings = z.infer<typeof SourceSettings>;

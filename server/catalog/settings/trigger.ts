import { z } from "zod";
import { Address, Description, Name } from "../names.ts";

export const TriggerSettings = z.strictObject({
  description: Description,
  queue: Address.describe("A local queue, or a remote queue or QUEUE@MANAGER that leads to one of the tenant's own."),
  enabled: z.boolean().default(true),
  processing: z.enum(["peek", "retrieve", "transactional"]).default("retrieve"),
  serialized: z.boolean().default(false),
  unmatched: z.enum(["keep", "discard", "deadLetter"]).default("keep"),
  rules: z
    .array(Name)
    .max(500)
    .refine((rules) => new Set(rules).size === rules.length, "names a rule twice")
    .default([]),
});
export type TriggerSettings = z.infer<typeof TriggerSettings>;

export function serializes(trigger: TriggerSettings): boolean {
  return trigger.serialized || trigger.processing === "transactional";
}

import { z } from "zod";
import { Address, Description, HeaderName, text } from "../names.ts";

const HmacScheme = z.strictObject({
  header: HeaderName.default("x-signature").describe(
    "Holds one signature or several, with or without a prefix such as sha256=.",
  ),
  algorithm: z.enum(["sha1", "sha256", "sha512"]).default("sha256"),
  encoding: z.enum(["hex", "base64"]).default("hex"),
  eventIdHeader: HeaderName.nullable().default(null).describe("The header that holds the event's id."),
  eventIdField: text(128)
    .min(1)
    .nullable()
    .default(null)
    .describe("Or the top-level JSON or form field that holds it."),
});

export const SourceSettings = z.strictObject({
  description: Description,
  queue: Address.describe("Where verified requests are put."),
  provider: z.enum(["stripe", "github", "slack", "shopify", "standard-webhooks", "hmac"]),
  toleranceSeconds: z.int().min(1).max(86_400).default(300).describe("How far a signed timestamp may be from now."),
  hmac: HmacScheme.prefault({}).describe("Used only by the provider hmac."),
});
export type SourceSettings = z.infer<typeof SourceSettings>;

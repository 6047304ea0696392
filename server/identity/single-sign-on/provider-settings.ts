import { z } from "zod";
import { Time } from "../../platform/clock.ts";
import { IssuerUrl, MailDomain } from "../../platform/issuer-url.ts";
import type { Platform } from "../../platform/platform.ts";
import { Role } from "../tenants/grants.ts";
import { redirectUriOf } from "./provider.ts";

const Credential = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(1000)
  .regex(/^[ -~]*$/, "can have only ASCII letters, digits and punctuation");

const DefaultRole = Role.exclude(["owner"]);

export const SeenVersion = z.strictObject({
  version: z
    .string()
    .max(64)
    .nullable()
    .default(null)
    .describe("As the caller read it. Null if there was no provider."),
});

export const ProviderSettings = SeenVersion.extend({
  issuer: IssuerUrl,
  clientId: Credential,
  clientSecret: Credential.optional().describe("Left out, the stored one is kept."),
  defaultRole: DefaultRole.nullable().default(null),
  domains: z.array(MailDomain).max(100).default([]),
  trustEmail: z.boolean().default(false),
});
export type ProviderSettings = z.infer<typeof ProviderSettings>;

/** All that may be shown or audited. */
export const ShownSettings = z.object({
  issuer: z.string(),
  clientId: z.string(),
  defaultRole: DefaultRole.nullable(),
  domains: z.array(z.string()),
  trustEmail: z.boolean(),
  required: z.boolean(),
});

export const ProviderView = z.object({
  redirectUri: z.string(),
  provider: ShownSettings.extend({ version: z.string(), lastSignInAt: Time.nullable() }).nullable(),
  members: z.object({
    unconnected: z.int().describe("Those who have not yet been through the provider."),
    withoutAccount: z.int().describe("Those who have no other way in."),
  }),
});

export async function describeProvider(platform: Platform, tenantId: number): Promise<z.infer<typeof ProviderView>> {
  const { signOnProvider, membership } = platform.prisma;
  const stored = await signOnProvider.findUnique({ where: { tenantId } });
  return {
    redirectUri: redirectUriOf(platform, tenantId),
    provider: stored && {
      ...ShownSettings.parse(stored),
      version: stored.version,
      lastSignInAt: stored.lastSignInAt?.toISOString() ?? null,
    },
    members: {
      unconnected: await membership.count({ where: { tenantId, user: { identities: { none: { tenantId } } } } }),
      withoutAccount: await membership.count({ where: { tenantId, user: { tenantId } } }),
    },
  };
}

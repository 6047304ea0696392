import { Refusal } from "../../platform/errors.ts";
import type { SignOnProvider, Tenant } from "../../platform/generated/client.ts";
import type { OutboundClient, UrlOwner } from "../../platform/outbound/outbound-client.ts";
import type { Platform } from "../../platform/platform.ts";

export type SignOnHost = Platform & { outbound: OutboundClient };

export const CALLBACK_PATH = "/api/auth/sso/callback";

/** An OpenID Connect provider, with all that it takes to call it. */
export interface Provider {
  /** Null for the installation's. */
  tenantId: number | null;
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** Its addresses count as verified unless it says that they are not. */
  trustEmail: boolean;
  owner: UrlOwner;
  redirectUri: string;
}

export type Client = Pick<Provider, "issuer" | "clientId">;

/** Subjects mean something only for one issuer, and at some providers only for one client. */
export function isSameClient(one: Client, other: Client | null | undefined): boolean {
  return one.issuer === other?.issuer && one.clientId === other.clientId;
}

/**
 * Each provider has its own redirect URI. With a shared one, a tenant's provider could send the browser on to another
 * provider, and Signalbox would hand it the code that came back (a mix-up, RFC 9700, section 4.4).
 */
export function redirectUriOf({ config }: Platform, tenantId: number | null): string {
  return `${config.publicUrl}${CALLBACK_PATH}${tenantId === null ? "" : `/${tenantId}`}`;
}

export function installationProvider(platform: Platform): Provider {
  const { oidc } = platform.config;
  if (!oidc) throw new Refusal("not_found", "This installation has no single sign-on of its own.");
  return { ...oidc, tenantId: null, owner: "operator", redirectUri: redirectUriOf(platform, null) };
}

export function tenantProvider(
  platform: Platform,
  { id, networks }: Pick<Tenant, "id" | "networks">,
  { issuer, clientId, sealed, trustEmail }: Pick<SignOnProvider, "issuer" | "clientId" | "sealed" | "trustEmail">,
): Provider {
  return {
    ...{ tenantId: id, issuer, clientId, trustEmail },
    clientSecret: platform.vault.open<string>(sealed),
    owner: { networks },
    redirectUri: redirectUriOf(platform, id),
  };
}

/** The provider of the tenant with this name, or with none the installation's. */
export async function findProvider(platform: Platform, name: string | undefined): Promise<Provider> {
  if (name === undefined) return installationProvider(platform);
  const stored = await platform.prisma.signOnProvider.findFirst({
    where: { tenant: { name, deleting: false } },
    include: { tenant: true },
  });
  // The same words for a tenant that does not exist.
  if (!stored) throw new Refusal("not_found", `No tenant named "${name}" has single sign-on.`, { field: "tenant" });
  if (stored.tenant.suspended) throw new Refusal("tenant_suspended", `The operator has suspended ${name}.`);
  return tenantProvider(platform, stored.tenant, stored);
}

export function providerChanged(): Refusal {
  return new Refusal("conflict", "The provider's settings were changed during this sign-in. Try again.");
}

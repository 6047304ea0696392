import { Refusal } from "../../platform/errors.ts";
import { Email } from "../accounts/credentials.ts";
import type { Claims } from "./code-flow.ts";
import type { Provider } from "./provider.ts";

/** The address that the provider vouches for. It refuses any other. */
export function verifiedAddress({ tenantId, trustEmail }: Provider, claims: Claims): string {
  // In lower case, a few other letters, such as the Kelvin sign, would turn into somebody else's address.
  const isPlain = typeof claims.email === "string" && /^[ -~]+$/.test(claims.email);
  const { data: email } = Email.safeParse(claims.email);
  if (!isPlain || !email)
    throw new Refusal(
      "forbidden",
      "The provider gave no email address that can be used. It must send the claim email.",
    );
  // Microsoft Entra has a claim of its own for this, and Amazon Cognito sends "true" as text.
  const verdict = claims.email_verified ?? claims.xms_edov ?? null;
  if (verdict === true || verdict === "true" || (verdict === null && trustEmail)) return email;
  if (verdict !== null)
    throw new Refusal("forbidden", `The provider has not verified ${email}. Verify it there, and try again.`);
  const remedy =
    tenantId === null
      ? "the operator can set SIGNALBOX_OIDC_TRUST_EMAIL"
      : "an owner can choose to trust its addresses";
  throw new Refusal(
    "forbidden",
    `The provider does not say whether ${email} is verified. It must send the claim email_verified, or ${remedy}.`,
  );
}

export function isInDomains(email: string, domains: string[]): boolean {
  return domains.some((domain) => email.endsWith(`@${domain}`));
}

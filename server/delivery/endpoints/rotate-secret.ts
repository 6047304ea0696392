import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { Name } from "../../catalog/names.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { type EndpointSecrets, openSecrets } from "../webhooks/endpoint-secrets.ts";
import { newSigningSecret, SigningSecret } from "./signing-secret.ts";

const DAY = 86_400;
/** The most earlier secrets that can still sign, since each adds a signature to every call. */
const MOST_RETIRING = 10;

export const RotationOptions = z.strictObject({
  secret: SigningSecret.optional(),
  /** How long the old secret still signs. 0 ends it now, and all earlier ones with it. */
  overlapSeconds: z
    .int()
    .min(0)
    .max(30 * DAY)
    .default(DAY),
});
export type RotationOptions = z.infer<typeof RotationOptions>;

export const Rotation = RotationOptions.extend({ name: Name });

export const Secret = z.object({ secret: z.string() });
export const Rotated = Secret.extend({ overlapEndsAt: Time });
export type Rotated = z.infer<typeof Rotated>;

/** `sealed` is to be saved with the endpoint, or with the subscription whose webhook it is. */
export function rotateSecrets(
  draft: Draft,
  endpoint: Entry<"endpoint">,
  input: RotationOptions,
): Rotated & { sealed: string } {
  const old = openSecrets(draft.vault, endpoint);
  const secret = input.secret ?? newSigningSecret();
  const until = draft.now + input.overlapSeconds * 1000;
  const retiring = [{ secret: old.secret, until }, ...old.retiring].filter(
    (it) => input.overlapSeconds > 0 && it.until > draft.now && it.secret !== secret,
  );
  if (retiring.length > MOST_RETIRING) {
    throw new Refusal(
      "conflict",
      `${MOST_RETIRING} earlier secrets still sign. Wait for an overlap to end, or end them all with overlapSeconds 0.`,
    );
  }
  const secrets: EndpointSecrets = { ...old, secret, retiring };
  return { secret, overlapEndsAt: isoTime(until), sealed: draft.vault.seal(secrets) };
}

export function rotateSecret(draft: Draft, input: z.infer<typeof Rotation>): Rotated {
  draft.scope.require("manage");
  const endpoint = draft.get("endpoint", input);
  const { sealed, ...rotated } = rotateSecrets(draft, endpoint, input);
  draft.put("endpoint", input, endpoint.settings, sealed);
  return rotated;
}

/** When each earlier secret stops signing. */
export function overlapsEndAt({ vault, clock }: Platform, endpoint: Entry<"endpoint">): string[] {
  return openSecrets(vault, endpoint).retiring.flatMap(({ until }) => (until > clock.now() ? isoTime(until) : []));
}

import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { Name } from "../../catalog/names.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import { type EndpointSecrets, openSecrets } from "../webhooks/endpoint-secrets.ts";
import { newSigningSecret, SigningSecret } from "./signing-secret.ts";

const DAY = 86_400;
/** Each one costs every call a signature. */
const MOST_RETIRING = 10;

export const Rotation = z.strictObject({
  name: Name,
  secret: SigningSecret.optional(),
  /** How long the old secret still signs. 0 ends it now, and all earlier ones with it. */
  overlapSeconds: z
    .int()
    .min(0)
    .max(30 * DAY)
    .default(DAY),
});

export function rotateSecret(draft: Draft, input: z.infer<typeof Rotation>): { secret: string; overlapEndsAt: string } {
  draft.scope.require("manage");
  const endpoint = draft.get("endpoint", input);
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
  draft.put("endpoint", input, endpoint.settings, draft.vault.seal(secrets));
  return { secret, overlapEndsAt: isoTime(until) };
}

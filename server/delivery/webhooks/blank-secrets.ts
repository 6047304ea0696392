import type { Definition } from "../../catalog/kinds.ts";
import type { AttemptStep } from "../../engine/messages/steps.ts";
import { HIDDEN, type Vault } from "../../platform/secrets.ts";
import { type Target, targetOf } from "./target.ts";

/** Hides the endpoint's secrets in a receiver's answer, which may repeat what the receiver was sent. */
export function blankSecrets(text: string, { confidential }: Pick<Target, "confidential">): string {
  return confidential.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}

/** The start of an answer's text, as it may be stored. */
export function storable(text: string, target: Target, length: number): string {
  const blanked = blankSecrets(text, target);
  const cut = blanked.slice(0, length).toWellFormed().replaceAll("\0", "\ufffd");
  // A slice would keep the whole answer in memory.
  return blanked.length > length ? Buffer.from(cut).toString() : cut;
}

/** A stored attempt as it may be shown. Its answer can hold a value that was not treated as a secret at the time. */
export function withSecretsBlanked(
  vault: Vault,
  endpoint: Definition<"endpoint"> | undefined,
  step: AttemptStep,
): AttemptStep {
  const { response, responseHeaders } = step;
  if (!endpoint || endpoint.deleted || !(response || responseHeaders)) return step;
  const target = targetOf(vault, endpoint);
  const headers = Object.entries(responseHeaders ?? {}).map(([name, value]) => [name, blankSecrets(value, target)]);
  return {
    ...step,
    response: response && blankSecrets(response, target),
    responseHeaders: responseHeaders && Object.fromEntries(headers),
  };
}

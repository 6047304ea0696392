import { isDeepStrictEqual } from "node:util";
import type { SettingsFollower } from "../../catalog/change-settings.ts";
import type { Change } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { type Endpoint, webhookOf } from "../../catalog/webhook-of.ts";
import type { Engine } from "../../engine/engine.ts";
import { hastenRetries } from "../../engine/lanes/hasten-retries.ts";

/** An endpoint, or a subscription's webhook as one. */
export function callsOf(entry: Entry | undefined): Entry<"endpoint"> | undefined {
  if (entry?.kind === "subscription") return webhookOf(entry as Entry<"subscription">);
  return entry?.kind === "endpoint" ? (entry as Entry<"endpoint">) : undefined;
}

function howItCalls({ settings, sealed }: Entry<"endpoint">): unknown[] {
  const { url, method = "POST", auth, clientCertificate, certificateAuthority, timeoutSeconds } = settings;
  return [url, method, auth, clientCertificate, certificateAuthority, timeoutSeconds, sealed];
}

/**
 * The endpoint as it was, if calls now go elsewhere, or with other credentials or more time, so that what failed may now
 * succeed. What waits for a subscription that is deleted is to go at once too.
 */
function mended({ before, after }: Change): Endpoint[] {
  const [was, is] = [callsOf(before) as Endpoint | undefined, callsOf(after)];
  if (!was) return [];
  return (is ? !isDeepStrictEqual(howItCalls(was), howItCalls(is)) : was.subscription) ? [was] : [];
}

/** Makes the endpoint's waiting retries due now. It runs in the background, since there can be very many. */
export function retrySoon(engine: Engine, endpoint: Endpoint): void {
  engine.activity
    .track(hastenRetries(engine, endpoint))
    .catch((error: unknown) => engine.log.warn({ err: error, endpoint: endpoint.id }, "hastening retries failed"));
}

/** Mending an endpoint makes its retries due. */
export function mendedEndpointFollower(engine: Engine): SettingsFollower {
  return async ({ changes }) =>
    () => {
      for (const endpoint of changes.flatMap(mended)) retrySoon(engine, endpoint);
    };
}

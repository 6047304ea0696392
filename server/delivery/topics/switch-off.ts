import { changeSettings } from "../../catalog/change-settings.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Engine } from "../../engine/engine.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { publishSwitchedOff } from "./events.ts";

type Subscription = Definition<"subscription">;

export const FAILING_LIMIT_MS = 5 * 86_400_000;

/** Who the audit log says did it. */
const ACTORS = { gone: "Signalbox, on 410 Gone", failing: "Signalbox, after five days of failures" };

/**
 * Pauses a subscription's webhook, unless it was changed meanwhile. Its backlog stays. If this fails, the next failure
 * tries again.
 */
export async function switchOff(engine: Engine, seen: Subscription, cause: keyof typeof ACTORS): Promise<void> {
  const { tenantId, id, revision, settings } = seen;
  const { webhook } = settings;
  const isCurrent = (): boolean => {
    const latest = engine.catalogs.cached(tenantId).byId("subscription", id);
    return latest?.revision === revision && !latest.deleted;
  };
  try {
    await engine.catalogs.fresh(tenantId);
    if (!webhook || webhook.paused || !isCurrent()) return;
    // The event goes first, so that no crash can switch the webhook off with nobody told. If the topic refuses the
    // event, the webhook is switched off all the same.
    await publishSwitchedOff(engine, seen, cause).catch((error: unknown) => {
      if (!(error instanceof Refusal) || error.code === "unavailable") throw error;
    });
    await changeSettings(engine, Scope.ofSystem(tenantId, ACTORS[cause]), (draft) => {
      if (isCurrent())
        draft.put("subscription", seen, { ...settings, webhook: { ...webhook, paused: true }, switchedOff: cause });
    });
  } catch (error) {
    engine.log.warn({ err: error, subscription: id }, "switching a subscription off failed");
  }
}

/**
 * Call it after a failed call. Any change of the subscription, such as switching it on again, restarts the five days.
 */
export async function switchOffIfHopeless(
  engine: Engine,
  subscription: Subscription,
  failingSince: number,
): Promise<void> {
  if (engine.clock.now() - Math.max(failingSince, subscription.updatedAt) >= FAILING_LIMIT_MS)
    await switchOff(engine, subscription, "failing");
}

import type { Definition } from "../../catalog/kinds.ts";
import { GONE_ACTOR } from "../../delivery/webhooks/pause-gone-endpoint.ts";
import { type Callee, subscriptionAsCallee } from "./callee.ts";
import type { Reason } from "./cause.ts";
import type { Facts } from "./facts.ts";
import { offer } from "./fix.ts";
import { byWhom, settingsAt, switchedOff } from "./switches.ts";

/**
 * The functions below each say what was switched off at the time `at`, and offer to switch it on only if it still is
 * off.
 */
export function disabledTrigger({ changes }: Facts, triggers: Definition<"trigger">[], at: number): Reason | undefined {
  for (const trigger of triggers) {
    const off = switchedOff(changes, trigger, ({ enabled }) => !enabled, at);
    if (!off) continue;
    const because = `the trigger "${trigger.name}" was disabled${byWhom(off)}`;
    return {
      kind: "triggerDisabled",
      because,
      fixes: trigger.settings.enabled ? [] : [offer("enableTrigger", trigger)],
    };
  }
}

function pausedEndpoint({ viewer, changes }: Facts, name: string, at: number): Reason {
  const endpoint = viewer.catalog.find("endpoint", name);
  const off = endpoint && switchedOff(changes, endpoint, ({ paused }) => paused, at);
  const resume = endpoint?.settings.paused ? [offer("resumeEndpoint", endpoint)] : [];
  if (off?.by !== GONE_ACTOR)
    return { kind: "endpointPaused", because: `the endpoint "${name}" was paused${byWhom(off)}`, fixes: resume };
  const because = `the endpoint "${name}" answered 410 Gone${byWhom({ at: off.at })}, which paused it`;
  return { kind: "endpointPaused", because, fixes: [offer("editEndpoint", { name }), ...resume] };
}

const SWITCHED_OFF = { gone: "it answered 410 Gone", failing: "it had failed for five days" };

function pausedSubscription({ changes }: Facts, subscription: Definition<"subscription">, at: number): Reason {
  const { named, edit } = subscriptionAsCallee(subscription);
  const off = switchedOff(changes, subscription, ({ webhook }) => webhook?.paused === true, at);
  const resume =
    subscription.settings.webhook?.paused && !subscription.deleted ? [offer("resumeSubscription", subscription)] : [];
  const why = settingsAt(changes, subscription, at)?.switchedOff;
  if (!why) return { kind: "subscriptionPaused", because: `${named} was paused${byWhom(off)}`, fixes: resume };
  const because = `${named} was switched off${byWhom({ at: off?.at })}, when ${SWITCHED_OFF[why]}`;
  return { kind: "switchedOff", because, fixes: [...edit, ...resume] };
}

export function paused(facts: Facts, { name, subscription }: Callee, at: number): Reason {
  return subscription ? pausedSubscription(facts, subscription, at) : pausedEndpoint(facts, name, at);
}

export function inhibitedReceives({ changes }: Facts, queue: Definition<"queue">, at: number): Reason | undefined {
  const off = switchedOff(changes, queue, ({ receiveEnabled }) => !receiveEnabled, at);
  const fixes = queue.settings.receiveEnabled ? [] : [offer("allowReceives", queue)];
  return off && { kind: "receivesInhibited", because: `receives were inhibited${byWhom(off)}`, fixes };
}

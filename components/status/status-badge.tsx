import { BellRing, CircleStop, type LucideIcon, Pause, RefreshCw, Unlink, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import type { Outputs } from "../api/trpc.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";

export type Status = Outputs["monitoring"]["status"];

export const stateLabels: Record<Status["state"], string> = {
  atQuota: "At quota",
  firing: "Firing",
  certificateExpired: "Certificate expired",
  breakerOpen: "Breaker open",
  endpointGone: "Paused by 410",
  subscriptionOff: "Switched off",
  channelStopped: "Stopped",
  full: "Full",
  refusing: "Refusing",
  cannotPut: "Cannot put",
  overdue: "Overdue",
  stuck: "Stuck",
  deadLetters: "Dead letters",
  brokenLink: "Broken link",
  needsSecret: "Needs a secret",
  matchesNothing: "Matches nothing",
  cannotNotify: "Cannot notify",
  channelRetrying: "Retrying",
  channelUnpaired: "Unpaired",
  stranded: "Stranded",
  endpointPaused: "Paused",
  endpointFailing: "Failing",
  subscriptionPaused: "Paused",
  subscriptionFailing: "Failing",
  throttled: "Throttled",
  monitorAbsent: "No monitor",
  putsInhibited: "Puts inhibited",
  receivesInhibited: "Receives inhibited",
  putsRefused: "Puts refused",
  triggerOff: "Trigger disabled",
  heldUp: "Held up",
  failing: "Failing",
  unmatched: "Unmatched",
  oldestAge: "Long wait",
  subscriptionsFailing: "Failing subscriptions",
  subscriptionDeadLetters: "Dead letters",
  certificateExpiring: "Certificate expiring",
  nearQuota: "Near quota",
  disabled: "Disabled",
  unused: "Unused",
  healthy: "Healthy",
  running: "Running",
  accepting: "Accepting",
  working: "Working",
  starting: "Starting",
  inactive: "Inactive",
  untried: "Not tried",
  idle: "Idle",
  holding: "Holding",
  quiet: "Quiet",
  configured: "Configured",
};

const icons: Partial<Record<Status["state"], LucideIcon>> = {
  firing: BellRing,
  brokenLink: Unlink,
  channelStopped: CircleStop,
  channelRetrying: RefreshCw,
  channelUnpaired: Unplug,
  starting: RefreshCw,
  endpointPaused: Pause,
  endpointGone: Pause,
  subscriptionOff: Pause,
  subscriptionPaused: Pause,
  putsInhibited: Pause,
  receivesInhibited: Pause,
};

export const severityTones: Record<Status["severity"], Tone> = {
  danger: "danger",
  warning: "warning",
  off: "neutral",
  idle: "neutral",
  ok: "success",
};

export function StatusBadge({ state, severity }: Pick<Status, "state" | "severity">): ReactNode {
  return (
    <StateBadge tone={severityTones[severity]} icon={icons[state]}>
      {stateLabels[state]}
    </StateBadge>
  );
}

import { CircleStop, type LucideIcon, RefreshCw, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";
import type { Channel } from "./channel-data.ts";

export const channelStates: Record<Channel["state"], { label: string; tone: Tone; icon?: LucideIcon }> = {
  unpaired: { label: "Unpaired", tone: "warning", icon: Unplug },
  inactive: { label: "Inactive", tone: "neutral" },
  starting: { label: "Starting", tone: "accent", icon: RefreshCw },
  running: { label: "Running", tone: "success" },
  retrying: { label: "Retrying", tone: "warning", icon: RefreshCw },
  stopped: { label: "Stopped", tone: "danger", icon: CircleStop },
};

export function ChannelState({ state }: Pick<Channel, "state">): ReactNode {
  const { label, ...look } = channelStates[state];
  return <StateBadge {...look}>{label}</StateBadge>;
}

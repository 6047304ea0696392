import { Ban, CircleDot, CirclePause, Clock, type LucideIcon, PowerOff, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";
import type { Delivery, Endpoint } from "./portal-data.ts";

interface Look {
  label: string;
  tone: Tone;
  icon?: LucideIcon;
}

/** "Active" is not green: an endpoint that has never been called is active too. */
const endpointLooks: Record<Endpoint["status"], Look> = {
  active: { label: "Active", tone: "neutral", icon: CircleDot },
  failing: { label: "Failing", tone: "warning" },
  down: { label: "Down", tone: "danger" },
  paused: { label: "Paused", tone: "neutral", icon: CirclePause },
  switchedOff: { label: "Switched off", tone: "danger", icon: PowerOff },
};

export const deliveryLooks: Record<Delivery["status"], Look> = {
  delivered: { label: "Delivered", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  retrying: { label: "Retrying", tone: "warning", icon: RotateCw },
  waiting: { label: "Waiting", tone: "neutral", icon: Clock },
  discarded: { label: "Not sent", tone: "neutral", icon: Ban },
};

function badge({ label, ...look }: Look): ReactNode {
  return <StateBadge {...look}>{label}</StateBadge>;
}

export function EndpointBadge({ status }: Pick<Endpoint, "status">): ReactNode {
  return badge(endpointLooks[status]);
}

export function DeliveryBadge({ status }: Pick<Delivery, "status">): ReactNode {
  return badge(deliveryLooks[status]);
}

import {
  ArrowLeftRight,
  Bell,
  Building2,
  CalendarClock,
  Inbox,
  Layers,
  ListChecks,
  type LucideIcon,
  Radio,
  Rss,
  Server,
  SquareTerminal,
  Webhook,
  Zap,
} from "lucide-react";
import type { Outputs } from "../api/trpc.ts";
import { paths } from "../shell/paths.ts";

type NamedObject = Pick<Outputs["monitoring"]["search"]["results"][number], "kind" | "name" | "manager">;

export const objectKinds: Record<NamedObject["kind"], { label: string; icon: LucideIcon }> = {
  manager: { label: "Manager", icon: Server },
  queue: { label: "Queue", icon: Layers },
  trigger: { label: "Trigger", icon: Zap },
  rule: { label: "Rule", icon: ListChecks },
  endpoint: { label: "Endpoint", icon: Webhook },
  source: { label: "Source", icon: Inbox },
  schedule: { label: "Schedule", icon: CalendarClock },
  process: { label: "Process", icon: SquareTerminal },
  channel: { label: "Channel", icon: ArrowLeftRight },
  topic: { label: "Topic", icon: Radio },
  customer: { label: "Customer", icon: Building2 },
  subscription: { label: "Subscription", icon: Rss },
  alert: { label: "Alert", icon: Bell },
};

export function pageOf({ kind, name, manager }: NamedObject): string {
  return paths[kind](name, { manager });
}

import {
  ArrowLeftRight,
  Ban,
  Bell,
  BookOpen,
  Building2,
  CalendarClock,
  FileUp,
  Inbox,
  Layers,
  LayoutDashboard,
  ListChecks,
  type LucideIcon,
  MailX,
  Radio,
  Rss,
  Server,
  Settings,
  SquareTerminal,
  Waypoints,
  Webhook,
  Zap,
} from "lucide-react";
import { paths } from "./paths.ts";

export interface NavigationSection {
  title?: string;
  pages: { label: string; href: string; icon: LucideIcon }[];
}

export const sections: NavigationSection[] = [
  {
    pages: [
      { label: "Overview", href: paths.overview, icon: LayoutDashboard },
      { label: "Map", href: paths.map, icon: Waypoints },
    ],
  },
  {
    title: "Messaging",
    pages: [
      { label: "Queues", href: paths.queues, icon: Layers },
      { label: "Dead letters", href: paths.deadLetters, icon: MailX },
      { label: "Refused requests", href: paths.refusals, icon: Ban },
      { label: "Triggers", href: paths.triggers, icon: Zap },
      { label: "Rules", href: paths.rules, icon: ListChecks },
      { label: "Endpoints", href: paths.endpoints, icon: Webhook },
      { label: "Processes", href: paths.processes, icon: SquareTerminal },
      { label: "Sources", href: paths.sources, icon: Inbox },
      { label: "Schedules", href: paths.schedules, icon: CalendarClock },
    ],
  },
  {
    title: "Publishing",
    pages: [
      { label: "Topics", href: paths.topics, icon: Radio },
      { label: "Subscriptions", href: paths.subscriptions, icon: Rss },
      { label: "Customers", href: paths.customers, icon: Building2 },
    ],
  },

  {
    title: "Network",
    pages: [
      { label: "Managers", href: paths.managers, icon: Server },
      { label: "Channels", href: paths.channels, icon: ArrowLeftRight },
    ],
  },
  {
    title: "Operate",
    pages: [
      { label: "Alerts", href: paths.alerts, icon: Bell },
      { label: "Import", href: paths.import, icon: FileUp },
      { label: "API reference", href: paths.reference, icon: BookOpen },
      { label: "Settings", href: paths.settings, icon: Settings },
    ],
  },
];

import type { z } from "zod";
import { AlertSettings } from "./settings/alert.ts";
import { ChannelSettings } from "./settings/channel.ts";
import { CustomerSettings } from "./settings/customer.ts";
import { EndpointSettings } from "./settings/endpoint.ts";
import { ManagerSettings } from "./settings/manager.ts";
import { ProcessSettings } from "./settings/process.ts";
import { QueueSettings } from "./settings/queue.ts";
import { RuleSettings } from "./settings/rule.ts";
import { ScheduleSettings } from "./settings/schedule.ts";
import { SourceSettings } from "./settings/source.ts";
import { SubscriptionSettings } from "./settings/subscription.ts";
import { TriggerSettings } from "./settings/trigger.ts";

/** In an order in which each kind requires only earlier ones to exist. */
export const settingsSchemas = {
  manager: ManagerSettings,
  queue: QueueSettings,
  endpoint: EndpointSettings,
  rule: RuleSettings,
  trigger: TriggerSettings,
  process: ProcessSettings,
  channel: ChannelSettings,
  source: SourceSettings,
  alert: AlertSettings,
  customer: CustomerSettings,
  subscription: SubscriptionSettings,
  schedule: ScheduleSettings,
};

export type Kind = keyof typeof settingsSchemas;
export type SettingsOf<K extends Kind> = z.infer<(typeof settingsSchemas)[K]>;

const ON_MANAGER = new Set<Kind>(["queue", "trigger", "process", "channel", "source", "subscription", "schedule"]);

/** The other kinds belong to the whole tenant, and their `manager` is empty. */
export function livesOnManager(kind: Kind): boolean {
  return ON_MANAGER.has(kind);
}

export type CountQuota = "objects" | "customers" | "subscriptions";

/** The quota that an object of this kind counts against. */
export function quotaOf(kind: Kind): CountQuota {
  return kind === "customer" ? "customers" : kind === "subscription" ? "subscriptions" : "objects";
}

export interface Ref {
  name: string;
  manager?: string;
}

export interface Entry<K extends Kind = Kind> {
  kind: K;
  manager: string;
  name: string;
  settings: SettingsOf<K>;
  sealed: string | null;
}

/** An entry that is stored. An edit replaces the object, so what is derived from one can be kept in a WeakMap. */
export interface Definition<K extends Kind = Kind> extends Entry<K> {
  id: number;
  tenantId: number;
  revision: number;
  createdVersion: number;
  deleted: boolean;
  updatedAt: number;
}

/** Sorts the objects of a kind into groups, by their own settings alone. Declare it once, as a constant. */
export interface Index<K extends Kind = Kind> {
  kind: K;
  groupsOf(entry: Entry<K>): string[];
}

/** What pure decisions read: the catalog, or a draft of changes to it. */
export interface Lookup {
  find<K extends Kind>(kind: K, name: string, manager?: string): Entry<K> | undefined;
  all<K extends Kind>(kind: K): Entry<K>[];
  where<K extends Kind>(index: Index<K>, group: string): Entry<K>[];
}

export function keyOf(kind: Kind, name: string, manager = ""): string {
  return livesOnManager(kind) ? `${name}@${manager}` : name;
}

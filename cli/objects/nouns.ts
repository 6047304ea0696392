export interface Noun {
  /** The first segment of its routes, after /v1. */
  group: string;
  description: string;
  /** What `list` shows. A noun that has these is listed whole, page after page. */
  columns?: string[];
  /** It has one operation, so it takes no verb. */
  single?: boolean;
}

export const nouns: Record<string, Noun> = {
  queue: {
    group: "queues",
    description: "queues and their settings",
    columns: ["name", "manager", "type", "depth", "leased", "enabledTriggers", "oldestAt"],
  },
  topic: {
    group: "topics",
    description: "topics and their event types",
    columns: ["name", "manager", "subscriptions", "depth", "description"],
  },
  subscription: {
    group: "subscriptions",
    description: "who gets a topic's messages, and how each delivery went",
    columns: ["name", "manager", "topic", "customer", "health.status", "health.backlog", "queue", "webhook.url"],
  },
  customer: {
    group: "customers",
    description: "the tenant's own customers, and links to their portal",
    columns: ["name", "subscriptions", "displayName", "description"],
  },
  portal: { group: "portal-settings", description: "the portal's name, logo and colour, and who may frame it" },
  endpoint: {
    group: "endpoints",
    description: "webhook targets, their secrets and their health",
    columns: ["name", "health.status", "health.delivered", "health.failed", "listen", "url"],
  },
  rule: {
    group: "rules",
    description: "conditions and an action",
    columns: ["name", "version", "action.type", "conditions"],
  },
  trigger: {
    group: "triggers",
    description: "which rules watch which queue",
    columns: ["name", "manager", "queue", "processing", "serialized", "status", "rules"],
  },
  process: {
    group: "processes",
    description: "what triggering starts",
    columns: ["name", "manager", "endpoint", "program"],
  },
  manager: {
    group: "managers",
    description: "queue managers",
    columns: ["name", "tracking", "reportQueue", "description"],
  },
  channel: {
    group: "channels",
    description: "the links between managers",
    columns: ["name", "manager", "type", "state", "depth", "summary"],
  },
  source: {
    group: "sources",
    description: "URLs that take providers' webhooks",
    columns: ["name", "manager", "provider", "queue", "hasSecret", "url"],
  },
  schedule: {
    group: "schedules",
    description: "messages that are put at set times",
    columns: ["name", "manager", "cron", "timeZone", "queue", "enabled", "nextAt"],
  },
  alert: {
    group: "alerts",
    description: "who is told when something needs attention",
    columns: ["name", "type", "description"],
  },
  token: {
    group: "tokens",
    description: "API tokens that this token has made",
    columns: ["id", "name", "descendants", "lastUsedAt", "expiresAt"],
  },
  "access-key": {
    group: "access-keys",
    description: "keys for SQS clients",
    columns: ["id", "name", "lastUsedAt", "expiresAt"],
  },
  message: { group: "messages", description: "find, retry or erase messages" },
  job: { group: "jobs", description: "redrives, replays and purges that run or have run" },
  "dead-letters": { group: "dead-letters", description: "count dead letters by cause", single: true },
  refusal: {
    group: "refusals",
    description: "puts and requests to sources that were refused",
    columns: ["at", "status", "sender.name", "queue", "bodyStart", "cause"],
  },
  notifications: { group: "alert-notifications", description: "list what alerts have sent", single: true },
  overview: { group: "overview", description: "show what needs attention", single: true },
  search: { group: "search", description: "find objects by name", single: true },
  monitors: { group: "monitors", description: "list the monitors that are connected", single: true },
  whoami: { group: "whoami", description: "show the token's tenant and permissions", single: true },
  usage: { group: "usage", description: "show the tenant's quotas, and what it uses of them", single: true },
};

import type { OpenApiDocument } from "./document.ts";

/** A generator makes a class of each tag, so small groups of routes join a larger one. */
const JOINED: Record<string, string[]> = {
  messages: ["dead-letters"],
  customers: ["portal-settings"],
  endpoints: ["inbox-url"],
  rules: ["vocabulary"],
  sources: ["hooks"],
  schedules: ["schedule-times"],
  alerts: ["alert-notifications"],
  monitoring: ["status", "overview", "series", "map", "search", "metrics", "monitors"],
  tenant: ["whoami", "usage"],
};

const DESCRIPTIONS: Record<string, string> = {
  queues: "Queues and their settings, and putting, receiving and acknowledging their messages.",
  topics: "Topics, and publishing to them.",
  subscriptions: "Who gets a topic's messages, and how each delivery went.",
  customers: "The tenant's own customers, links to their portal, and its branding.",
  messages: "Finding, explaining, retrying and erasing messages, on whichever queue.",
  jobs: "Purges, redrives and replays that run or have run.",
  endpoints: "Webhook targets, their secrets and their health.",
  rules: "Conditions and an action.",
  triggers: "Which rules watch which queue.",
  processes: "What triggering starts.",
  managers: "Queue managers.",
  channels: "The links between managers.",
  sources: "URLs that take providers' webhooks.",
  schedules: "Messages that are put at set times.",
  refusals: "Puts and requests to sources that were refused.",
  mqsc: "Scripts in IBM MQ's command language.",
  configuration: "All of a tenant's settings as one file.",
  alerts: "Who is told when something needs attention.",
  monitoring: "How the tenant's objects are doing.",
  tenant: "The caller, and the tenant's quotas.",
  portal: "What a customer can do with the token of a link to the portal.",
  service: "The server itself.",
};

/** By default, the first segment after /v1. */
export function tagOf(rest: string): string {
  const group = /\/v1\/([\w-]+)(\/|$)/.exec(rest)?.[1] ?? "service";
  return Object.keys(JOINED).find((tag) => JOINED[tag]?.includes(group)) ?? group;
}

export function describeTags(names: string[]): OpenApiDocument["tags"] {
  return [...new Set(names)].map((name) => ({ name, description: DESCRIPTIONS[name] ?? `The routes at /v1/${name}.` }));
}

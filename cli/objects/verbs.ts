import type { RestOperation } from "../../client/reference/operations.ts";
import { kebab } from "./field-options.ts";

const METHOD_VERBS: Record<string, string> = { PUT: "put", PATCH: "set", DELETE: "delete" };

const RENAMED: Record<string, string> = {
  "endpoints.rotateSecret": "rotate",
  "endpoints.revealSecret": "reveal",
  "subscriptions.rotateSecret": "rotate",
  "subscriptions.revealSecret": "reveal",
  "bulk.customers": "put-many",
  "bulk.subscriptions": "put-many",
  "portalAdmin.createLink": "link",
  "portalAdmin.settings": "show",
  "schedules.preview": "preview",
  "inbox.requests": "inbox",
  "inbox.clear": "clear-inbox",
  "accounts.tokens.revoke": "revoke",
  "accounts.accessKeys.revoke": "revoke",
  "triggering.status": "triggering",
};

/** Those that have a command of their own, and those that only `signalbox monitor` and `listen` call. */
const LEFT_OUT = new Set([
  ...["messages.put", "messages.publish", "readers.receive", "listen.tail", "tracing.probe", "tracing.timeline"],
  ...["recovery.redriveQueue", "recovery.replay", "recovery.purge"],
  ...["listen.sign", "triggering.announce", "triggering.runStarted", "triggering.runEnded"],
]);

/** The word after the noun: list, show, put, set or delete for the object itself, and else the procedure's name. */
export function verbOf({ procedure, method, path }: RestOperation): string | undefined {
  if (LEFT_OUT.has(procedure)) return undefined;
  const plain = /^\/v1\/[\w-]+(\/\{\w+\})?$/.exec(path);
  const standard = method === "GET" ? (plain?.[1] ? "show" : "list") : METHOD_VERBS[method];
  return RENAMED[procedure] ?? ((plain && standard) || kebab(procedure.split(".").at(-1) ?? ""));
}

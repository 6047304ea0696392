import type { z } from "zod";
import { counted } from "../../../common/counted.ts";
import type { Draft } from "../../catalog/draft.ts";
import { subscriptionsByTopic } from "../../catalog/indexes.ts";
import { keyOf } from "../../catalog/kinds.ts";
import { DEFAULT_INITIATION_QUEUE, formatAddress, SYSTEM_QUEUES } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { holdsMessages, MOST_DEPTH, QueueSettings } from "../../catalog/settings/queue.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { Refusal } from "../../platform/errors.ts";
import { requireSend } from "../routing/require-send.ts";

export const QueueInput = QueueSettings.extend(ManagerRef.shape);

const FIELDS_OF_TYPE = {
  target: "alias",
  topicString: "alias",
  maxAgeSeconds: "local",
  remoteQueue: "remote",
  remoteManager: "remote",
  transmissionQueue: "remote",
  labels: "topic",
} as const;

function checkType(name: string, settings: QueueSettings): void {
  const refuse = (field: string, message: string): never => {
    throw new Refusal("invalid_request", `${field}: ${message}`, { field });
  };
  const { type } = settings;
  if (SYSTEM_QUEUES.includes(name) && type !== "local") refuse("type", "a system queue is always local");
  for (const [field, owner] of Object.entries(FIELDS_OF_TYPE)) {
    if (settings[field as keyof typeof FIELDS_OF_TYPE] && type !== owner)
      refuse(field, `only a queue of type "${owner}" has this`);
  }
  if (type === "alias" && !settings.target) refuse("target", "an alias needs the queue that it stands for");
  if (type === "remote" && !settings.remoteManager)
    refuse("remoteManager", "a remote queue needs the manager that it leads to");
  if (settings.triggering && !holdsMessages(settings))
    refuse("triggering", "only a queue that holds messages can have this");
  for (const field of ["triggering", "journal", "backoutQueue", "sqs"] as const)
    if (type === "topic" && settings[field]) refuse(field, "a topic has no readers, and cannot have this");
  if (settings.backoutQueue === name) refuse("backoutQueue", "a queue cannot be its own backout queue");
}

/** The other queues that these settings make messages flow into. */
function outlets(
  { target, remoteQueue, remoteManager, backoutQueue, triggering }: QueueSettings,
  manager: string,
): QueueName[] {
  const initiationQueue = triggering?.initiationQueue ?? (triggering?.process && DEFAULT_INITIATION_QUEUE);
  const local = [target, backoutQueue, initiationQueue].flatMap((name) => (name ? { name, manager } : []));
  return remoteQueue && remoteManager ? [...local, { name: remoteQueue, manager: remoteManager }] : local;
}

function refuseSubscribed(draft: Draft, { name, manager }: ManagerRef): void {
  if (draft.find("queue", name, manager)?.settings.type !== "topic") return;
  const { length } = draft.where(subscriptionsByTopic, keyOf("queue", name, manager));
  if (length > 0)
    throw new Refusal(
      "in_use",
      `The topic "${name}" has ${counted(length, "subscription")}. Delete ${length === 1 ? "it" : "them"} first.`,
    );
}

/** Creates or replaces a queue. The other queues that its settings name need not exist yet. */
export function defineQueue(draft: Draft, input: z.infer<typeof QueueInput>): void {
  const { scope } = draft;
  const { name, manager, topicString, maxAgeSeconds, sqs: given, ...rest } = input;
  // SQS clients write the `sqs` settings. They are kept if not given, since whoever saves the queue may not know of
  // them.
  const sqs = given === undefined && rest.type !== "topic" ? draft.find("queue", name, manager)?.settings.sqs : given;
  // These are left out when null, so that saving a queue that has never had them does not count as a change.
  const settings = {
    ...rest,
    ...(topicString && { topicString }),
    ...(maxAgeSeconds && { maxAgeSeconds }),
    ...(sqs && { sqs }),
  };
  scope.require("manage", { name, manager });
  checkType(name, settings);
  // Someone who may manage only some queues must not be able to route messages through them into other queues.
  if (!scope.allows("manage")) {
    if (settings.type === "remote" && !settings.remoteQueue) scope.require("manage");
    for (const outlet of outlets(settings, manager)) requireSend(draft, scope, manager, formatAddress(outlet));
  }
  if (settings.type !== "topic") refuseSubscribed(draft, { name, manager });
  // A topic gets the largest `maxDepth`: its subscriptions have their own limits, and must never make a publish fail.
  const ofTopic = settings.type === "topic" && { maxDepth: MOST_DEPTH, labels: settings.labels ?? [] };
  draft.put("queue", { name, manager }, { ...settings, ...ofTopic });
}

/**
 * The change is refused when it is saved, if the queue still holds messages. The queue's triggers stay, and wait for
 * it.
 */
export function deleteQueue(draft: Draft, ref: ManagerRef): void {
  draft.scope.require("manage", ref);
  if (SYSTEM_QUEUES.includes(ref.name))
    throw new Refusal("in_use", `"${ref.name}" is a system queue, which every manager has.`);
  refuseSubscribed(draft, ref);
  draft.remove("queue", ref);
}

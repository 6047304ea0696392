import { type Index, keyOf } from "./kinds.ts";
import { parseAddress } from "./names.ts";

/** By the name in their settings, without its manager. `triggersOn` finds those that watch a queue. */
export const triggersByQueueName: Index<"trigger"> = {
  kind: "trigger",
  groupsOf: ({ settings, manager }) => [parseAddress(settings.queue, manager).name],
};

/** Aliases and remote queues, by the name that they stand for, without its manager. */
export const queuesByTargetName: Index<"queue"> = {
  kind: "queue",
  groupsOf: ({ settings }) => [settings.target ?? settings.remoteQueue ?? []].flat(),
};

export const triggersByRule: Index<"trigger"> = { kind: "trigger", groupsOf: ({ settings }) => settings.rules };

/** By the key of the process that the queue's triggering names. */
export const queuesByProcess: Index<"queue"> = {
  kind: "queue",
  groupsOf: ({ settings: { triggering }, manager }) =>
    triggering?.process ? [keyOf("process", triggering.process, manager)] : [],
};

/** By the topic's key. */
export const subscriptionsByTopic: Index<"subscription"> = {
  kind: "subscription",
  groupsOf: ({ settings, manager }) => [keyOf("queue", settings.topic, manager)],
};

export const subscriptionsByCustomer: Index<"subscription"> = {
  kind: "subscription",
  groupsOf: ({ settings: { customer } }) => (customer ? [customer] : []),
};

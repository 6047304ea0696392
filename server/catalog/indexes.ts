import { type Index, keyOf } from "./kinds.ts";

/** By the queue's key. */
export const triggersByQueue: Index<"trigger"> = {
  kind: "trigger",
  groupsOf: ({ settings, manager }) => [keyOf("queue", settings.queue, manager)],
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

import { counted } from "../../../common/counted.ts";
import { subscriptionsByCustomer, subscriptionsByTopic } from "../../catalog/indexes.ts";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import type { Facts } from "./facts.ts";
import type { Condition } from "./states.ts";

/** One condition stands for them all, since thousands can fail at once. It names none, which not every viewer may see. */
function failing(count: number, all: number, more = ""): Condition[] {
  const summary = `It has ${counted(count, "failing subscription")}, of ${all.toLocaleString("en")} in all.${more}`;
  return count > 0 ? [{ state: "subscriptionsFailing", summary }] : [];
}

/**
 * A topic counts publications as they arrive, and copies as they wait, fail or are delivered. One customer can account
 * for all of those, so they never say that the topic itself is in trouble.
 */
function traffic(facts: Facts, topic: Definition<"queue">): Condition {
  const { depth, arrived } = facts.stateOf(topic);
  const lately = facts.lately(topic);
  const published = `${counted(lately.arrived, "message")} published`;
  if (lately.consumed > 0) {
    const summary = `It has had ${published} and ${counted(lately.consumed, "webhook call")} delivered in the last minute.`;
    return { state: "working", summary };
  }
  if (depth > 0) return { state: "holding", summary: `It holds ${counted(depth, "message")} for its subscriptions.` };
  if (lately.arrived > 0)
    return { state: "working", summary: `It has had ${published} in the last minute, and nothing waits.` };
  return arrived > 0
    ? { state: "idle", summary: "It has nothing waiting." }
    : { state: "untried", summary: "It has had no message yet." };
}

export function topicConditions(facts: Facts, topic: Definition<"queue">): Condition[] {
  const key = keyOf("queue", topic.name, topic.manager);
  const all = facts.catalog.count(subscriptionsByTopic, key);
  if (all === 0) return [{ state: "unused", summary: "It has no subscriptions, so what is published reaches nobody." }];
  const count = facts.failing.byTopic.get(key) ?? 0;
  return [...failing(count, all, count < all ? " They hold up no other." : ""), traffic(facts, topic)];
}

export function customerConditions(facts: Facts, { name }: Definition<"customer">): Condition[] {
  const own = facts.catalog.where(subscriptionsByCustomer, name);
  if (own.length === 0) return [{ state: "unused", summary: "It has no subscriptions, so nothing is sent to it." }];
  const count = own.filter(({ id }) => facts.failing.ids.has(id)).length;
  if (count > 0) return failing(count, own.length);
  if (own.every(({ settings }) => settings.webhook?.paused))
    return [{ state: "subscriptionPaused", summary: "It has only subscriptions that are paused." }];
  return [{ state: "configured", summary: `It has ${counted(own.length, "subscription")}, and none is failing.` }];
}

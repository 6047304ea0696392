import { counted } from "../../../common/counted.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { webhookOf } from "../../catalog/webhook-of.ts";
import { MOST_DEAD_LETTERS_COUNTED, type SubscriptionHealth } from "../../delivery/topics/subscription-health.ts";
import type { Facts } from "./facts.ts";
import { certificateConditions } from "./of-certificates.ts";
import type { Condition } from "./states.ts";
import { waiting } from "./wording.ts";

type Subscription = Definition<"subscription">;

function ofWebhook({ settings, updatedAt }: Subscription, health: SubscriptionHealth): Condition[] {
  const { status, backlog, breaker, failingSince, lastFailure } = health;
  const held = (state: Condition["state"], why: string, since: number): Condition[] => [
    { state, since, messages: backlog, summary: `It ${why}${waiting(backlog)}` },
  ];
  if (status === "switchedOff") {
    const cause = settings.switchedOff === "gone" ? "answered 410 Gone" : "failed for five days";
    return held("subscriptionOff", `${cause}, and is switched off until it is resumed.`, updatedAt);
  }
  if (status === "paused") return held("subscriptionPaused", "is paused until it is resumed.", updatedAt);
  if (breaker)
    return held("breakerOpen", "has an open breaker, since its calls keep failing.", Date.parse(breaker.openedAt));
  if (!failingSince) return [];
  const answer = lastFailure?.status
    ? `It answered ${lastFailure.status}.`
    : (lastFailure?.detail ?? "It gave no answer.");
  return held("subscriptionFailing", `failed its last call. ${answer}`, Date.parse(failingSince));
}

function ofBacklog(
  { settings: { maxDepth } }: Subscription,
  { backlog, deadLetters }: SubscriptionHealth,
): Condition[] {
  const conditions: Condition[] = [];
  if (backlog >= maxDepth) {
    const summary = `It is full at ${counted(maxDepth, "message")}, so further ones become dead letters.`;
    conditions.push({ state: "full", summary, messages: backlog });
  }
  if (deadLetters > 0) {
    const least = deadLetters === MOST_DEAD_LETTERS_COUNTED ? "at least " : "";
    const summary = `It has ${least}${counted(deadLetters, "dead letter")}.`;
    conditions.push({ state: "subscriptionDeadLetters", summary, messages: deadLetters });
  }
  return conditions;
}

function traffic({ latestDeliveries }: Facts, { id }: Subscription, { backlog }: SubscriptionHealth): Condition {
  const latest = latestDeliveries.get(id);
  if (latest?.delivered) return { state: "healthy", summary: "It took its latest message.", since: latest.at };
  if (backlog > 0) return { state: "holding", summary: `It has ${counted(backlog, "message")} waiting.` };
  return latest
    ? { state: "idle", summary: "It has no backlog." }
    : { state: "untried", summary: "It has no delivery on record. Test events do not count." };
}

export function subscriptionConditions(facts: Facts, subscription: Subscription): Condition[] {
  const health = facts.healthOf(subscription);
  return [
    ...ofWebhook(subscription, health),
    ...ofBacklog(subscription, health),
    ...certificateConditions(webhookOf(subscription), facts.now),
    traffic(facts, subscription, health),
  ];
}

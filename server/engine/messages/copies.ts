import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import { type QueueKey, query } from "../commit/query.ts";
import { arriveAsDeadLetter, deadLetterQueueOf } from "./dead-letter.ts";
import { type Delivery, groupOfCopy, LANE } from "./delivery.ts";
import type { Failure } from "./delivery-data.ts";
import type { Arrival } from "./enqueue.ts";
import { placeOnSide } from "./sides.ts";

/**
 * A topic keeps its subscriptions' copies itself, as deliveries that name their subscription. So one lane and one state
 * serve any number of subscriptions, and one that has nothing waiting costs nothing.
 */

type Topic = Definition<"queue">;

/** Adds a copy of a message for one subscription, with no check that the subscription wants it or has room. */
export function enqueueCopy(ledger: Ledger, topic: Topic, subscriptionId: number, arrival: Arrival): Delivery {
  const plan = planOf(ledger);
  const { messageId, priority, size } = arrival;
  const { tenantId, id: queueId } = topic;
  const [seq, group] = [++plan.edit(topic).lastSeq, groupOfCopy(subscriptionId, arrival.group)];
  const facts = { tenantId, queueId, seq, messageId, priority, size, arrivedAt: plan.now, group };
  return placeOnSide(plan, facts, LANE, { ...arrival.data, subscription: subscriptionId });
}

/** Makes a subscription's copy a dead letter from the start. */
export function deadLetterNewCopy(
  ledger: Ledger,
  topic: Topic,
  subscriptionId: number,
  arrival: Arrival,
  failure: Failure,
): void {
  const { tenantId, id: queueId, manager } = topic;
  const target = deadLetterQueueOf(ledger.catalog(tenantId), manager);
  const about = { tenantId, queueId, messageId: arrival.messageId, data: { subscription: subscriptionId } };
  planOf(ledger).edit(topic).deadLettered++;
  ledger.record(about, { type: "deadLettered", ...failure, to: target.id });
  const letter = { ...failure, queueId, group: arrival.group, subscription: subscriptionId };
  arriveAsDeadLetter(ledger, target, arrival, letter);
}

const storedBacklog = query<QueueKey & { subscription: number }, { waiting: number }>(
  "backlog",
  { subscription: "int4" },
  "select waiting from backlog b where b.subscription_id = k.subscription limit 1",
);

/**
 * Gives a failure if the subscription's backlog has reached its `maxDepth`. This costs no read while the whole topic
 * holds fewer messages than that.
 */
export function fullFailure(
  ledger: Ledger,
  topic: Topic,
  { id, settings }: Definition<"subscription">,
): Failure | undefined {
  const { tenantId, id: queueId } = topic;
  const { state, backlogs } = planOf(ledger).open(tenantId, queueId);
  if (state.depth < settings.maxDepth) return undefined;
  const stored = ledger.read(storedBacklog, { tenantId, queueId, subscription: id })?.[0]?.waiting ?? 0;
  if (stored + (backlogs.get(id)?.waiting ?? 0) < settings.maxDepth) return undefined;
  return {
    reason: "undeliverable",
    detail: `The subscription is full: ${settings.maxDepth} messages already wait for it.`,
  };
}

import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { DEAD_LETTER_QUEUE } from "../../catalog/names.ts";
import { keepsGroupsOfDeadLetters } from "../../catalog/settings/sqs.ts";
import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import { resolveForReading } from "../routing/resolve-name.ts";
import { isAtDestination, type Owed, outcomeOfLetter, owedAfter } from "./acknowledgements.ts";
import { type Delivery, ownGroupOf } from "./delivery.ts";
import { type DeadLetter, type DeadLetterReason, leasesOf } from "./delivery-data.ts";
import { endStay } from "./end-stay.ts";
import { type Arrival, enqueue } from "./enqueue.ts";
import { MAX_HOPS } from "./route-to.ts";
import { noteOnMessage } from "./sides.ts";
import { countTowards } from "./totals.ts";

function localQueue(
  catalog: Catalog,
  name: string | null | undefined,
  manager: string,
): Definition<"queue"> | undefined {
  const route = name ? resolveForReading(catalog, { name, manager }) : undefined;
  return route?.kind === "route" && route.queue.settings.type === "local" ? route.queue : undefined;
}

/** The dead-letter queue that the manager names, if that exists, or else the system's, which always does. */
export function deadLetterQueueOf(catalog: Catalog, manager: string): Definition<"queue"> {
  const named = catalog.find("manager", manager)?.settings.deadLetterQueue;
  return localQueue(catalog, named, manager) ?? catalog.get("queue", { name: DEAD_LETTER_QUEUE, manager });
}

export function isDeadLetterQueue(catalog: Catalog, queue: Definition<"queue">): boolean {
  return queue.name === DEAD_LETTER_QUEUE || deadLetterQueueOf(catalog, queue.manager).id === queue.id;
}

/** How long a customer's dead letter is kept, so that a failing webhook cannot fill the tenant's storage for good. */
const CUSTOMERS_LETTER_MS = 30 * 86_400_000;

/**
 * Adds a dead letter, even if the queue is full or inhibits puts. The message loses its time to live, and its group too
 * unless the queue keeps groups.
 */
export function arriveAsDeadLetter(
  ledger: Ledger,
  queue: Definition<"queue">,
  arrival: Arrival,
  letter: DeadLetter,
): void {
  const { hops = 0, budget, backoutCount, reportTo } = arrival.data;
  const subscription = ledger.catalog(queue.tenantId).byId("subscription", letter.subscription ?? 0);
  const data = {
    expiresAt: subscription?.settings.customer ? ledger.now + CUSTOMERS_LETTER_MS : undefined,
    hops: letter.reason === "backout" ? hops + 1 : hops,
    budget,
    backoutCount,
    reportTo,
    deadLetter: { ...letter, backoutCount },
  };
  const group = keepsGroupsOfDeadLetters(queue) ? letter.group : null;
  const placed = enqueue(ledger, queue, { ...arrival, group, data });
  ledger.record(placed, { type: "arrived", cause: "deadLetter", from: letter.queueId });
}

/**
 * The acknowledgements that are owed again if the dead letter is redriven. There are none for a message in a transfer:
 * it may have arrived, and then the receiving manager owes them.
 */
function owedByLetter({ data }: Delivery, reason: DeadLetterReason): Owed | undefined {
  if (data.transfer !== undefined) return undefined;
  const left = owedAfter(data.acknowledge, outcomeOfLetter(reason).kind);
  return isAtDestination(data) ? owedAfter(left, "arrival") : left;
}

function sendLetter(ledger: Ledger, delivery: Delivery, reason: DeadLetterReason, detail: string, copy?: true): void {
  const catalog = ledger.catalog(delivery.tenantId);
  const queue = ledger.queue(delivery);
  const {
    actions,
    firstSeq = delivery.seq,
    destination,
    subscription,
    undecided,
    copying,
    topicString,
    hops = 0,
  } = delivery.data;
  // Backout queues can name each other, and the hop limit ends that loop too.
  const backout =
    reason === "backout" && hops < MAX_HOPS
      ? localQueue(catalog, queue.settings.backoutQueue, queue.manager)
      : undefined;
  const target = backout ?? deadLetterQueueOf(catalog, queue.manager);
  countTowards(ledger, delivery, "deadLettered");
  const step = { type: "deadLettered", reason, detail, to: target.id, copy } as const;
  if (copy) ledger.record(delivery, step);
  else endStay(ledger, delivery, step);
  const letter = {
    reason,
    detail,
    queueId: queue.id,
    group: ownGroupOf(delivery),
    leases: leasesOf(delivery.data) || undefined,
    actions,
    firstSeq,
    shadow: copy,
    destination,
    subscription,
    undecided,
    copying,
    topicString,
    acknowledge: copy ? undefined : owedByLetter(delivery, reason),
  };
  arriveAsDeadLetter(ledger, target, delivery, letter);
}

function inDeadLetterQueue(ledger: Ledger, delivery: Delivery): boolean {
  return isDeadLetterQueue(ledger.catalog(delivery.tenantId), ledger.queue(delivery));
}

/** For a peek trigger that failed. The message itself stays where it is. */
export function deadLetterCopy(ledger: Ledger, delivery: Delivery, reason: DeadLetterReason, detail: string): void {
  if (inDeadLetterQueue(ledger, delivery)) ledger.record(delivery, { type: "stuck", reason, detail });
  else sendLetter(ledger, delivery, reason, detail, true);
}

/** Moves a delivery to its backout queue or the dead-letter queue. What fails in a dead-letter queue stays there. */
export function deadLetter(ledger: Ledger, delivery: Delivery, reason: DeadLetterReason, detail: string): void {
  if (delivery.data.shadow) {
    endStay(ledger, delivery, { type: "discarded", cause: "failed", reason, detail });
    deadLetterCopy(ledger, delivery, reason, detail);
    // The dead letter now holds these actions, so they are marked as done, or a later review would run them again.
    const actions = delivery.data.actions?.map((action) => ({
      ...action,
      status: "done" as const,
      command: undefined,
    }));
    noteOnMessage(ledger, { ...delivery, data: { ...delivery.data, actions } });
  } else if (delivery.data.awaitedBy) {
    // The message that waits for this one takes over the failure, so that there is one dead letter to redrive.
    endStay(ledger, delivery, { type: "discarded", cause: "failed", reason, detail });
  } else if (inDeadLetterQueue(ledger, delivery)) {
    const { expiresAt: _expires, notBefore: _delay, retryAt: _retry, follows: _follows, ...data } = delivery.data;
    planOf(ledger).update(delivery, { state: "stuck", group: null, data });
    ledger.record(delivery, { type: "stuck", reason, detail });
  } else sendLetter(ledger, delivery, reason, detail);
}

export function expire(ledger: Ledger, delivery: Delivery): void {
  if (delivery.data.deadLetter?.subscription) endStay(ledger, delivery, { type: "discarded", cause: "outlived" });
  else deadLetter(ledger, delivery, "expired", "Its time to live ran out while it waited.");
}

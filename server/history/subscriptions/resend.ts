import type { Definition } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { type QueueKey, query } from "../../engine/commit/query.ts";
import { enqueueCopy, fullFailure } from "../../engine/messages/copies.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { isIntact } from "../../engine/messages/is-intact.ts";
import { Refusal } from "../../platform/errors.ts";
import { redriveDelivery } from "../recovery/redrive.ts";
import { retryAtOnce } from "../recovery/retry-now.ts";
import { type CopyRecord, type Subscription, topicOf } from "./copy-records.ts";

/** What became of one message. `changed`: someone or something has acted on it since its record was read. */
export type Resent = "queued" | "retried" | "changed" | "gone" | "held" | Stopped;
/** The backlog is full, or publishing is inhibited. Either would stop every later message too. */
type Stopped = "full" | "closed";

export function isStopped(resent: Resent): resent is Stopped {
  return resent === "full" || resent === "closed";
}

export function refuseStopped(stopped: Stopped): Refusal {
  if (stopped === "closed") return new Refusal("put_inhibited", "Sending is switched off for now. Try again later.");
  const message = "Too many deliveries are waiting already. Try again when they have gone.";
  return new Refusal("queue_full", message, { retryAfterSeconds: 5 });
}

const lastEventOf = query<QueueKey & { subscription: number; id: string }, { id: number }>(
  "last-event-of-copy",
  { subscription: "int4", id: "text" },
  `select coalesce(max(e.id + 0), 0) as id from event e
   where e.recipient_id = k.subscription and e.message_id = k.id::uuid and e.queue_id + 0 = k.queue_id limit 1`,
);

function retry(ledger: Ledger, seen: Delivery, by: string): Resent {
  const copy = ledger.find(seen);
  if (copy?.state !== "scheduled") return "changed";
  retryAtOnce(ledger, copy);
  ledger.record(copy, { type: "retryRequested", by });
  return "retried";
}

/** For a message whose last copy has ended, or that had none. Every copy after the first begins with a row of history. */
function copyAgain(
  ledger: Ledger,
  topic: Definition<"queue">,
  subscription: Subscription,
  { id, lastEvent, deadLetter, properties, size, group }: CopyRecord,
  by: string,
): Resent {
  const key = { tenantId: topic.tenantId, queueId: topic.id };
  // All three reads come before any decision, so that the engine can load them in one round and not in three.
  const [latest] = ledger.read(lastEventOf, { ...key, subscription: subscription.id, id }) ?? [];
  const [intact, full] = [isIntact(ledger, key, id), fullFailure(ledger, topic, subscription)];
  if (latest?.id !== lastEvent) return "changed";
  if (!intact) return "gone";
  if (!topic.settings.putEnabled) return "closed";
  if (full) return "full";
  if (deadLetter) {
    const obstacle = redriveDelivery(ledger, deadLetter, { by, origins: null });
    return !obstacle ? "queued" : obstacle.code === "queue_full" ? "full" : "held";
  }
  // It gives way to new messages, which would otherwise wait for all of a long catch-up.
  const priority = Math.max(0, properties.priority - 1);
  const copy = enqueueCopy(ledger, topic, subscription.id, { messageId: id, priority, size, group, data: {} });
  ledger.record(copy, { type: "retryRequested", by });
  return "queued";
}

/**
 * Sends the messages again in one commit, in their order, and ends at the first that is stopped. None may have had a
 * ready copy when its record was read. The commit holds only if the topic is unchanged, so no message gets two copies.
 */
export function resend(caller: Caller, { tenantId, id }: Subscription, records: CopyRecord[]): Promise<Resent[]> {
  const { services, catalog, scope } = caller;
  const by = scope.actor.name;
  return services.committer.commit({
    tenantId,
    queueId: topicOf(catalog, catalog.byId("subscription", id) as Subscription).id,
    weight: records.length,
    apply(ledger) {
      const subscription = ledger.catalog(tenantId).byId("subscription", id);
      if (!subscription || subscription.deleted) throw new Refusal("not_found", "It has been deleted meanwhile.");
      const topic = topicOf(ledger.catalog(tenantId), subscription);
      // What earlier operations of this commit have done is not in the history yet.
      const touched = new Set<string>();
      for (const { stored, current } of ledger.changes(topic).values()) {
        const row = current ?? stored;
        if (row?.data.subscription === id) touched.add(row.messageId);
      }
      const results: Resent[] = [];
      for (const record of records) {
        if (touched.has(record.id)) results.push("changed");
        else if (record.waiting) results.push(retry(ledger, record.waiting, by));
        else results.push(copyAgain(ledger, topic, subscription, record, by));
        touched.add(record.id);
        if (isStopped(results.at(-1) as Resent)) break;
      }
      return results;
    },
  });
}

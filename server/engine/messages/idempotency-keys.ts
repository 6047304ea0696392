import type { Definition } from "../../catalog/kinds.ts";
import { formatAddress } from "../../catalog/names.ts";
import { Refusal } from "../../platform/errors.ts";
import { digestOf } from "../../platform/secrets.ts";
import type { Plan } from "../commit/plan.ts";
import type { QueueKey } from "../commit/query.ts";
import { query } from "../commit/query.ts";
import type { Route } from "../routing/resolve-name.ts";
import { hexOf } from "./message.ts";

export const IDEMPOTENCY_MS = 24 * 3600 * 1000;

export interface IdempotencyKey extends QueueKey {
  key: string;
  messageId: string;
  digest: string;
  expiresAt: number;
  /** The settings version at which the queue was made. A queue that is made again keeps its id, but not its keys. */
  queueVersion: number;
  /** The sequence number that its message got, if the put asked for that. */
  seq?: number | null;
}

const storedKey = query<QueueKey & { key: string }, IdempotencyKey>(
  "idempotency-key",
  { key: "text" },
  `select ${hexOf("message_id")} as "messageId", digest, expires_at as "expiresAt", queue_version as "queueVersion", seq
   from idempotency_key i where i.tenant_id = k.tenant_id and i.queue_id = k.queue_id and i.key = k.key limit 1`,
);

/** A put's key, with the digest of its body. */
export interface KeyedPut {
  key: string;
  /** The same event can be published once for each of several customers. */
  customer?: string;
  digest: string;
  lastsMs: number;
}

/**
 * A key as it is stored. It includes the destination or the topic string, since many destinations share one
 * transmission queue, and many topic strings share one topic.
 */
export function keyOnRoute({ destination, topicString }: Route, key: string): string {
  if (topicString) return `${digestOf(topicString)} ${key}`;
  return destination ? `${formatAddress(destination)} ${key}` : key;
}

/**
 * Finds a key that is in use. Nearly every key is new, so keys are read only for queues that have had repeats lately.
 * Elsewhere the key is taken to be new, and the write checks that.
 */
export function findKey(plan: Plan, queue: Definition<"queue">, key: string): IdempotencyKey | undefined {
  const { tenantId, id: queueId, createdVersion } = queue;
  const { snapshot, context } = plan;
  const name = `${queueId} ${key}`;
  let found = plan.keys.get(name);
  if (!found && context.repeating.has(queueId)) {
    found = snapshot.rows(storedKey, { tenantId, queueId, key })?.[0];
    if (found) context.repeating.add(queueId);
  } else if (!found) snapshot.guessedNew.set(name, { tenantId, queueId, key });
  return found && found.expiresAt > plan.now && found.queueVersion === createdVersion ? found : undefined;
}

/**
 * Gives each put whose key is in use the id of the earlier message, and returns the keys that are new, by name.
 * `uses` gets each put's key, new or not.
 */
export function applyKeys(
  plan: Plan,
  route: Route,
  puts: (KeyedPut | undefined)[],
  ids: string[],
  uses: IdempotencyKey[],
): Map<string, IdempotencyKey> {
  const { tenantId, id: queueId, createdVersion: queueVersion } = route.queue;
  const fresh = new Map<string, IdempotencyKey>();
  puts.forEach((put, index) => {
    if (!put) return;
    const key = keyOnRoute(route, put.customer ? `${put.customer}\n${put.key}` : put.key);
    const name = `${queueId} ${key}`;
    const earlier = fresh.get(name) ?? findKey(plan, route.queue, key);
    if (!earlier) {
      const use = { messageId: ids[index] as string, digest: put.digest, expiresAt: plan.now + put.lastsMs };
      fresh.set(name, { tenantId, queueId, key, queueVersion, ...use });
    } else if (earlier.digest === put.digest) ids[index] = earlier.messageId;
    else throw new Refusal("idempotency_conflict", `The idempotency key "${put.key}" was used with a different body.`);
    uses[index] = earlier ?? (fresh.get(name) as IdempotencyKey);
  });
  return fresh;
}

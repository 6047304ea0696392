import type { Catalog } from "../../catalog/catalog.ts";
import { describeMissing } from "../../catalog/missing.ts";
import { ALL_CUSTOMERS, formatAddress, LONGEST_LABEL, parseAddress } from "../../catalog/names.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { digestOf } from "../../platform/secrets.ts";
import { arrivalRowFor } from "../commit/arrival-rows.ts";
import type { Ledger } from "../commit/ledger.ts";
import type { Operation } from "../commit/operation.ts";
import { planOf } from "../commit/plan.ts";
import type { Engine } from "../engine.ts";
import { requireReplyTo, requireWayBack } from "../routing/require-reply-to.ts";
import { requireSend } from "../routing/require-send.ts";
import { type Route, resolveName } from "../routing/resolve-name.ts";
import { labelTooLong, ledLabel } from "../routing/topic-string.ts";
import { distinctKinds } from "./acknowledgements.ts";
import { heldUntil } from "./deliver-at.ts";
import type { DeliveryData } from "./delivery-data.ts";
import { type Arrival, enqueue } from "./enqueue.ts";
import { applyKeys, IDEMPOTENCY_MS, type IdempotencyKey, type KeyedPut } from "./idempotency-keys.ts";
import { MAX_BODY_BYTES, type Message, type MessageProperties, newMessageId, sizeOf } from "./message.ts";
import type { PutOptions } from "./put-options.ts";
import { openRoute, routeTo, sendAlong, viaOf } from "./route-to.ts";

export interface Put extends PutOptions {
  body: Buffer;
  /** Set by Signalbox, never by a sender. */
  own?: Pick<MessageProperties, "class" | "parent" | "probe" | "schedule" | "sqs" | "bodyMd5">;
  /** In place of an idempotency key: for this long, a put with the same key is a repeat whatever its body. */
  deduplicate?: { key: string; seconds: number };
  /**
   * Needs a key. Called after the commit with the message's sequence number in its queue, also if the put was a repeat.
   */
  numbered?(seq: number): void;
}

/** `name` may be QUEUE@MANAGER. */
export interface PutTarget extends QueueName {
  /** The name must lead to a topic. */
  publish?: boolean;
}

export function bodyTooLarge(): Refusal {
  return new Refusal("too_large", `A message's body can be at most 4 MiB (${MAX_BODY_BYTES} bytes).`);
}

export function refuseRoute({ code, message }: { code: Refusal["code"]; message: string }): Refusal {
  return new Refusal(code, message, code === "queue_full" ? { retryAfterSeconds: 5 } : {});
}

export function lowerCased(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

function customerOf(catalog: Catalog, name: string | undefined): MessageProperties["customer"] {
  if (name === undefined || name === ALL_CUSTOMERS) return name;
  const customer = catalog.find("customer", name);
  if (!customer) throw new Refusal("not_found", describeMissing(catalog, "customer", { name }), { field: "customer" });
  return customer.id;
}

/** A name on another manager is taken on trust, as for a put. */
function requireTopic(catalog: Catalog, { name, manager }: PutTarget): void {
  const route = resolveName(catalog, manager, name, false);
  if (route.kind === "route" ? route.destination || route.queue.settings.type === "topic" : route.code !== "not_found")
    return;
  const instead = route.kind === "route" ? " It is a queue: put to it under /v1/queues." : "";
  throw new Refusal("not_found", `There is no topic "${name}".${instead}`);
}

export function labelOn({ topicString }: Route, { label }: Pick<Put, "label">): string | null {
  return topicString ? ledLabel(topicString, label) : label || null;
}

function refuseLongLabels(route: Route, puts: Put[]): void {
  const long = puts.map((put) => labelOn(route, put) ?? "").find(({ length }) => length > LONGEST_LABEL);
  if (long) throw new Refusal("invalid_request", `label: ${labelTooLong(long)}`, { field: "label" });
}

function store(ledger: Ledger, scope: Scope, route: Route, put: Put, id: string): Arrival {
  const { queue, via, destination } = route;
  const { body, replyTo, delaySeconds, deliverAt, ttlSeconds } = put;
  const priority = put.priority ?? (via[0] ?? queue).settings.defaultPriority;
  const data: DeliveryData = {};
  if (delaySeconds) data.notBefore = Math.ceil(ledger.now + delaySeconds * 1000);
  const until = deliverAt && heldUntil(deliverAt, delaySeconds, ledger.now);
  if (until) data.notBefore = until;
  if (ttlSeconds) data.expiresAt = Math.ceil(ledger.now + ttlSeconds * 1000);
  const properties: MessageProperties = {
    queueId: queue.id,
    sentAt: ledger.now,
    source: queue.manager,
    contentType: put.contentType ?? "application/octet-stream",
    priority,
    by: scope.actor.name,
    customer: put.customer ? customerOf(ledger.catalog(queue.tenantId), put.customer) : undefined,
    appSpecific: put.appSpecific || undefined,
    // A reply must find its way back from another manager.
    replyTo: replyTo && destination ? formatAddress(parseAddress(replyTo, queue.manager)) : replyTo,
    headers: put.headers && lowerCased(put.headers),
    trace: put.trace || undefined,
    notBefore: data.notBefore,
    via: viaOf(route),
  };
  if (replyTo && put.acknowledge?.length) {
    properties.acknowledge = distinctKinds(put.acknowledge);
    data.acknowledge = { kinds: properties.acknowledge, to: parseAddress(replyTo, queue.manager) };
  }
  if (put.own) Object.assign(properties, put.own);
  const group = put.group || null;
  const message: Message = {
    id,
    label: labelOn(route, put),
    correlationId: put.correlationId || null,
    group,
    properties,
    body,
  };
  ledger.store(queue.tenantId, message);
  return { messageId: id, priority, size: sizeOf(message), group, data };
}

function keyOf({ idempotencyKey: key, deduplicate, customer, body }: Put): KeyedPut | undefined {
  if (deduplicate) return { key: deduplicate.key, digest: "", lastsMs: deduplicate.seconds * 1000 };
  return key === undefined ? undefined : { key, customer, digest: digestOf(body), lastsMs: IDEMPOTENCY_MS };
}

/** Stores all of the messages or none, and gives their ids once they are on disk. */
export function putMessages(engine: Engine, scope: Scope, target: PutTarget, puts: Put[]): Promise<string[]> {
  const startedAt = performance.now();
  return engine.committer.commit(putOperation(engine, scope, target, puts)).then((ids) => {
    engine.latencies.put.observe(performance.now() - startedAt);
    return ids;
  });
}

/** `putMessages` as an operation, for a caller that has more to do in the same commit. */
export function putOperation(engine: Engine, scope: Scope, target: PutTarget, puts: Put[]): Operation<string[]> {
  const { tenantId } = scope;
  const now = engine.clock.now();
  let bytes = 0;
  for (const { body, own } of puts) {
    if (body.length > MAX_BODY_BYTES) throw bodyTooLarge();
    bytes += body.length + (own?.sqs?.bytes ?? 0);
  }
  // Checked before the quota is spent, so that a token which cannot send cannot use it up.
  if (!scope.allowsSomewhere("send")) throw scope.refusal("send");
  engine.allowance.spend(tenantId, puts.length, bytes);
  const newIds = puts.map(() => newMessageId(now));
  const keyedPuts = puts.map(keyOf);
  const keyed = keyedPuts.some(Boolean);
  const guess = resolveName(engine.catalogs.cached(tenantId), target.manager, target.name);

  return {
    tenantId,
    queueId: guess.kind === "route" ? guess.queue.id : 0,
    weight: puts.length,
    bytes,
    refusable: true,
    apply(ledger) {
      const plan = planOf(ledger);
      const catalog = ledger.catalog(tenantId);
      catalog.admit(scope);
      requireSend(catalog, scope, target.manager, target.name);
      if (target.publish) requireTopic(catalog, target);
      for (const put of puts) if (put.replyTo || put.acknowledge) requireReplyTo(catalog, scope, target, put);

      const ids = keyed ? [...newIds] : newIds;
      const named = keyed ? resolveName(catalog, target.manager, target.name) : undefined;
      const uses: IdempotencyKey[] = [];
      const keys = named?.kind === "route" ? applyKeys(plan, named, keyedPuts, ids, uses) : undefined;
      const numbered = keyed && puts.some((put) => put.numbered);
      if (numbered) ledger.afterCommit(() => uses.forEach(({ seq }, index) => void puts[index]?.numbered?.(seq ?? 0)));
      const count = keyed ? ids.filter((id, index) => id === newIds[index]).length : ids.length;
      // A repeat is answered even if the queue has since filled.
      if (count === 0) return ids;

      for (const { acknowledge, replyTo } of puts)
        if (replyTo && acknowledge?.length) requireWayBack(catalog, target, replyTo);
      const open = openRoute(catalog, target.manager, target.name);
      // A put in an arrival row gets its sequence number only later, so a put that must be told its number cannot use
      // one.
      const row = open.kind === "route" && !numbered ? arrivalRowFor(plan, open.queue, count) : undefined;
      const route = row ? open : routeTo(ledger, tenantId, target.manager, target.name, count);
      if (route.kind === "noRoute") throw refuseRoute(route);
      if (route.topicString) refuseLongLabels(route, puts);
      puts.forEach((put, index) => {
        if (ids[index] !== newIds[index]) return;
        const arrival = store(ledger, scope, route, put, ids[index] as string);
        if (row) {
          row.puts.push({ ...arrival, arrivedAt: ledger.now });
          return;
        }
        // `store` has put the topic string before the label already, so the topic must not be asked to do it again.
        const { seq } = route.topicString ? enqueue(ledger, route.queue, arrival) : sendAlong(ledger, route, arrival);
        if (numbered && uses[index]) uses[index].seq = seq;
      });
      for (const [name, used] of keys ?? []) plan.keys.set(name, used);
      return ids;
    },
  };
}

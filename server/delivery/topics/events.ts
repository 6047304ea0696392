import type { Definition } from "../../catalog/kinds.ts";
import { EVENTS_TOPIC } from "../../catalog/names.ts";
import type { QueueSettings } from "../../catalog/settings/queue.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Engine } from "../../engine/engine.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { enqueue } from "../../engine/messages/enqueue.ts";
import { type Message, newMessageId, publicId } from "../../engine/messages/message.ts";
import { putMessages } from "../../engine/messages/put-messages.ts";
import { openRoute } from "../../engine/messages/route-to.ts";
import { Scope } from "../../identity/tenants/scope.ts";

/** What happens to subscriptions is published on their manager's topic SYSTEM.EVENTS, if it has one. */

type Subscription = Definition<"subscription">;

const EXHAUSTED = "subscription.retriesExhausted";
const SWITCHED_OFF = "subscription.switchedOff";
const SENDER = "Signalbox";
const contentType = "application/json";

export const EVENT_LABELS: QueueSettings["labels"] = [
  { name: EXHAUSTED, description: "A message has failed its last retry, and is a dead letter.", example: "" },
  { name: SWITCHED_OFF, description: "A webhook was paused: it answered 410, or failed for five days.", example: "" },
];

function bodyOf(type: string, { name, manager, settings }: Subscription, details: object): Buffer {
  const { topic, customer } = settings;
  return Buffer.from(JSON.stringify({ type, subscription: name, manager, topic, customer, ...details }));
}

/** Publishes that a copy has used up its retries. Call it in the commit that makes the dead letter. */
export function publishExhausted(
  ledger: Ledger,
  subscription: Subscription,
  message: Message,
  action: ActionProgress,
): void {
  const { tenantId, manager } = subscription;
  const catalog = ledger.catalog(tenantId);
  // An event that cannot be delivered causes no further event, or a failing subscription would make them endlessly.
  if (message.properties.class === "report" || !catalog.find("queue", EVENTS_TOPIC, manager)) return;
  const route = openRoute(catalog, manager, EVENTS_TOPIC);
  if (route.kind === "noRoute") return;
  const details = { messageId: publicId(message.id), attempts: action.attempts, detail: action.failure?.detail };
  const [id, body] = [newMessageId(ledger.now), bodyOf(EXHAUSTED, subscription, details)];
  const {
    id: queueId,
    settings: { defaultPriority: priority },
  } = route.queue;
  const properties = {
    queueId,
    sentAt: ledger.now,
    source: manager,
    contentType,
    priority,
    by: SENDER,
    class: "report" as const,
  };
  ledger.store(tenantId, { id, label: EXHAUSTED, correlationId: details.messageId, group: null, properties, body });
  enqueue(ledger, route.queue, { messageId: id, priority, size: body.length, group: null, data: {} });
}

/** Publishes the event once for each revision of the subscription, however many processes try to switch it off. */
export async function publishSwitchedOff(engine: Engine, subscription: Subscription, cause: string): Promise<void> {
  const { tenantId, id, revision, manager } = subscription;
  if (!engine.catalogs.cached(tenantId).find("queue", EVENTS_TOPIC, manager)) return;
  const body = bodyOf(SWITCHED_OFF, subscription, { cause });
  const put = {
    label: SWITCHED_OFF,
    contentType,
    body,
    idempotencyKey: `${id} ${revision} ${cause}`,
    own: { class: "report" as const },
  };
  await putMessages(engine, Scope.ofSystem(tenantId, SENDER), { name: EVENTS_TOPIC, manager }, [put]);
}

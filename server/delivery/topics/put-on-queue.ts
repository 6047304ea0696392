import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Failure } from "../../engine/messages/delivery-data.ts";
import type { Arrival } from "../../engine/messages/enqueue.ts";
import { COPY_BUDGET, MAX_HOPS, routeTo, sendAlong, viaOf } from "../../engine/messages/route-to.ts";
import { withoutNearNames } from "../../platform/near-names.ts";

/** Puts a copy on its subscription's queue, or says why it cannot. */
export function putOnQueue(
  ledger: Ledger,
  topic: Definition<"queue">,
  { id, settings }: Definition<"subscription">,
  copy: Arrival,
): Failure | undefined {
  const { tenantId } = topic;
  const route = routeTo(ledger, tenantId, topic.manager, settings.queue as string);
  if (route.kind === "noRoute") return { reason: "undeliverable", detail: withoutNearNames(route.message) };
  const { hops = 0, expiresAt, reportTo } = copy.data;
  // Topics that subscribe to one another would otherwise multiply a message with every hop.
  const onward = route.queue.settings.type === "topic";
  const budget = copy.data.budget ?? (onward ? COPY_BUDGET : undefined);
  if (hops >= MAX_HOPS || (onward && budget === 0))
    return { reason: "loop", detail: "It has made too many hops or copies, so it is taken to be in a loop." };

  const about = { tenantId, messageId: copy.messageId, data: { subscription: id } };
  ledger.record({ ...about, queueId: topic.id }, { type: "sent", as: "subscription", to: route.queue.id });
  const placed = sendAlong(ledger, route, { ...copy, data: { hops: hops + 1, budget, expiresAt, reportTo } });
  ledger.record(placed, { type: "arrived", cause: "subscription", from: topic.id, via: viaOf(route) });
}

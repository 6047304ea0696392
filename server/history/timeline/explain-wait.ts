import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { watchOf } from "../../catalog/watch.ts";
import { channelStatus } from "../../delivery/channels/channel-status.ts";
import { sendersOf } from "../../delivery/channels/find-channels.ts";
import { type Delivery, LANE, ownGroupOf, waitsUntil } from "../../engine/messages/delivery.ts";
import { subscriptionOf, waitsOnlyForBatch } from "../../engine/messages/delivery-data.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { Place } from "./timeline-event.ts";

export const Wait = Place.extend({
  cause: z.enum([
    ...(["delayed", "retry", "group", "serialized", "endpoint", "unmatched", "leased"] as const),
    ...(["channel", "stuck", "deadLetter", "inhibited", "triggers", "reader", "command"] as const),
    ...(["subscription", "topic", "batch"] as const),
  ]),
  summary: z.string(),
  since: Time.describe("When it arrived on this queue."),
  until: Time.nullable(),
  expiresAt: Time.nullable(),
  endpoint: z.string().optional(),
  channel: z.string().optional(),
});
export type Wait = z.infer<typeof Wait>;

type Reason = Pick<Wait, "cause" | "summary" | "endpoint" | "channel"> & { until?: string | null };
type States = ReadonlyMap<number, QueueState>;

function timed(cause: Wait["cause"], words: string, at: number): Reason {
  return { cause, summary: `${words} ${isoTime(at)}.`, until: isoTime(at) };
}

function forChannel(catalog: Catalog, queue: Definition<"queue">, { data }: Delivery, states: States): Reason {
  const senders = sendersOf(catalog, queue).map((sender) => ({ ...sender, ...channelStatus(catalog, sender, states) }));
  const sender = senders.find(({ state }) => state !== "stopped" && state !== "inactive") ?? senders[0];
  const sent = data.transfer === undefined ? "" : "It is in a batch that the receiver has not yet confirmed. ";
  if (!sender) return { cause: "channel", summary: `${sent}No sender channel serves this transmission queue.` };
  const summary = `${sent}It waits for the channel "${sender.name}". ${sender.summary}`;
  return { cause: "channel", summary, channel: sender.name, until: sender.retryAt };
}

/** A serialized queue's other messages are stored as ready, though none can be taken until its head has finished. */
export function isBehindHead({ queueId, side, state, seq }: Delivery, states: States): boolean {
  const { serialized = false, head = 0 } = states.get(queueId) ?? {};
  return side === LANE && state === "ready" && serialized && head !== 0 && head !== seq;
}

function reasonOf(catalog: Catalog, queue: Definition<"queue">, delivery: Delivery, states: States): Reason {
  const { state, side, data } = delivery;
  if (state === "stuck") return { cause: "stuck", summary: "It failed here. Retry, redrive or purge it." };
  if (state === "leased") return timed("leased", "A reader has it, until", delivery.leasedUntil);
  if (state === "awaitingCommand") {
    const queueId = data.actions?.find(({ command }) => command)?.command?.queueId ?? 0;
    const summary = `It waits for a monitor on "${catalog.byId("queue", queueId)?.name}" to run its command to the end.`;
    return { cause: "command", summary };
  }
  if (state === "parked") {
    const endpoint = catalog.endpoint(delivery.parkedOn);
    const failing = data.actions?.some(({ waiting }) => waiting === "breaker");
    const why = endpoint?.settings.paused ? "is paused" : failing ? "is failing or overloaded" : "is at its limit";
    const cause = endpoint?.subscription ? "subscription" : "endpoint";
    const summary = `It waits for the ${cause} "${endpoint?.name}", which ${why}. Waiting costs no attempt.`;
    return { cause, summary, endpoint: endpoint?.subscription ? undefined : endpoint?.name };
  }
  const until = waitsUntil(delivery);
  if (state === "scheduled" && until !== undefined) {
    if (waitsOnlyForBatch(data))
      return timed("batch", "It waits for its batch, which goes when it is full, or by", until);
    return data.retryAt !== undefined || data.backoutCount
      ? timed("retry", "Its next try is at", until)
      : timed("delayed", "It is delayed until", until);
  }
  if (state === "deferred" || (state === "blocked" && data.transfer === undefined))
    return { cause: "group", summary: `It is behind an earlier message of the group "${ownGroupOf(delivery)}".` };
  if (queue.settings.type === "topic") {
    const doing =
      data.subscription === undefined ? "copied for the subscriptions that want it" : "sent to its subscription";
    return { cause: "topic", summary: `It is being ${doing}, or waits its turn.` };
  }
  if (side === LANE) {
    return isBehindHead(delivery, states)
      ? { cause: "serialized", summary: "The trigger is serialized, and an earlier message has not finished." }
      : { cause: "triggers", summary: "The queue's triggers are working on it, or will next." };
  }
  if (!queue.settings.receiveEnabled) return { cause: "inhibited", summary: "Receives from the queue are inhibited." };
  if (queue.settings.type === "transmission") return forChannel(catalog, queue, delivery, states);
  if (data.deadLetter) return { cause: "deadLetter", summary: `It is a dead letter. ${data.deadLetter.detail}` };
  if (data.unmatched && watchOf(catalog, queue).retrieving)
    return { cause: "unmatched", summary: "No rule matched, so it waits for a reader or a new rule." };
  return { cause: "reader", summary: "No reader or trigger has taken it yet." };
}

/** Why a delivery is still on its queue. `states` has the queue's, and those of the channels that serve it. */
export function explainWait(
  catalog: Catalog,
  queue: Definition<"queue">,
  delivery: Delivery,
  states: States,
): Omit<Wait, "messageId"> {
  const { until = null, ...reason } = reasonOf(catalog, queue, delivery, states);
  const { expiresAt } = delivery.data;
  return {
    ...reason,
    until,
    queue: queue.name,
    manager: queue.manager,
    topic: queue.settings.type === "topic" || undefined,
    subscription: catalog.byId("subscription", subscriptionOf(delivery.data) ?? 0)?.name,
    since: isoTime(delivery.arrivedAt),
    expiresAt: expiresAt === undefined ? null : isoTime(expiresAt),
  };
}

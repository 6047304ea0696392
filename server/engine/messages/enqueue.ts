import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { Delivery } from "./delivery.ts";
import { LANE, READERS } from "./delivery.ts";
import { isForBuiltInMonitor } from "./delivery-data.ts";
import { announceArrival } from "./make-ready.ts";
import { placeOnSide, shadowData } from "./sides.ts";

/** What a queue needs to know of a message. A Delivery is one. */
export type Arrival = Pick<Delivery, "messageId" | "priority" | "size" | "group" | "data">;

/** Puts a message at the end of a queue, with no check that the queue will have it. */
export function enqueue(
  ledger: Ledger,
  queue: Definition<"queue">,
  arrival: Arrival,
  arrivedAt = ledger.now,
): Delivery {
  const plan = planOf(ledger);
  const state = plan.edit(queue);
  const { messageId, priority, size, group, data } = arrival;
  const { tenantId, id: queueId } = queue;
  const facts = { tenantId, queueId, seq: ++state.lastSeq, messageId, priority, size, arrivedAt, group };
  const side = state.retrieving || isForBuiltInMonitor(data) ? LANE : READERS;
  const shadowed = side === READERS && state.fingerprint !== 0;

  const delivery = placeOnSide(plan, facts, side, shadowed ? { ...data, offered: state.fingerprint } : data);
  if (shadowed) placeOnSide(plan, facts, LANE, shadowData(data));
  state.arrived++;
  state.arrivedBytes += size;
  for (const hook of plan.context.hooks) hook.entered?.(plan, delivery);
  if (data.notBefore === undefined) announceArrival(plan, delivery);
  return delivery;
}

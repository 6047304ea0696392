import type { Ledger } from "../../engine/commit/ledger.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { removeForGood } from "../../engine/messages/end-stay.ts";
import type { Criteria } from "../search/criteria.ts";
import { timeRange } from "../search/criteria.ts";
import type { Found, Scan } from "../search/scan.ts";
import { byArrival, byEnding } from "../search/walks.ts";
import { type Bounds, wasCounted } from "./bounds.ts";
import { GONE, mayRedrive, moveDelivery, type Obstacle, type RedriveRights, redriveDelivery } from "./redrive.ts";
import { type ReplayOrder, replayMessage } from "./replay.ts";

/**
 * What a job does. It stops at the last message that existed when it was counted, so that it never meets messages that
 * it has put itself.
 */
export interface Task extends RedriveRights, ReplayOrder, Bounds {
  kind: "purge" | "redrive" | "replay";
  criteria: Criteria;
  perSecond: number;
  /** Of a redrive: it goes over every message in the queue, and counts as skipped what it cannot move. */
  everything?: true;
}

export function isNarrowed({ criteria }: Task): boolean {
  return Object.values(criteria).some((value) => value !== undefined);
}

export function scanOf(queue: QueueKey, task: Task): Omit<Scan, "limit"> {
  const { criteria, lastEnding = [0, 0], lastSeq = 0 } = task;
  if (task.kind === "replay") {
    const first = Math.min(Math.max(0, timeRange(criteria).from), lastEnding[0]);
    const walks = [byEnding(queue, [first, 0], lastEnding)];
    return { walks, criteria, admits: ({ state, relabelled }) => state !== "erased" && !relabelled, read: "bodies" };
  }
  const admits = ({ delivery }: Found): boolean => {
    const letter = delivery?.data.deadLetter;
    return task.kind === "purge" || task.everything || (letter !== undefined && mayRedrive(task, letter));
  };
  return { walks: [byArrival(queue, lastSeq, ({ seq }) => wasCounted(task, seq))], criteria, admits, read: "nothing" };
}

function purgeDelivery(ledger: Ledger, seen: Delivery, by: string): Obstacle | undefined {
  return removeForGood(ledger, seen, { type: "purged", by }) ? undefined : GONE;
}

/** Does the task's work on one message that its scan found. */
export function perform(
  ledger: Ledger,
  queue: QueueKey,
  task: Task,
  { delivery, message }: Found,
): Obstacle | undefined {
  if (task.kind === "replay") return message ? replayMessage(ledger, queue, message, task) : GONE;
  if (!delivery) return GONE;
  if (task.kind === "purge") return purgeDelivery(ledger, delivery, task.by);
  return (delivery.data.deadLetter ? redriveDelivery : moveDelivery)(ledger, delivery, task);
}

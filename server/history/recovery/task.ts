import type { Ledger } from "../../engine/commit/ledger.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { removeForGood } from "../../engine/messages/end-stay.ts";
import type { Criteria } from "../search/criteria.ts";
import { timeRange } from "../search/criteria.ts";
import type { Found, Scan } from "../search/scan.ts";
import { byArrival, byEnding } from "../search/walks.ts";
import { type Bounds, wasCounted } from "./bounds.ts";
import { type Hindrance, mayRedrive, redriveDelivery, type Warrant } from "./redrive.ts";
import { replayMessage } from "./replay.ts";

/** Each ends at the last message that existed when it was counted, so that it never meets its own results. */
export interface Task extends Warrant, Bounds {
  kind: "purge" | "redrive" | "replay";
  criteria: Criteria;
  perSecond: number;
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
    return task.kind === "purge" || (letter !== undefined && mayRedrive(task, letter));
  };
  return { walks: [byArrival(queue, lastSeq, ({ seq }) => wasCounted(task, seq))], criteria, admits, read: "nothing" };
}

const GONE: Hindrance = { code: "conflict", message: "The message left the queue meanwhile." };

function purgeDelivery(ledger: Ledger, seen: Delivery, by: string): Hindrance | undefined {
  return removeForGood(ledger, seen, { type: "purged", by }) ? undefined : GONE;
}

/** Does the task's work on one message that its scan found. */
export function perform(
  ledger: Ledger,
  queue: QueueKey,
  task: Task,
  { delivery, message }: Found,
): Hindrance | undefined {
  if (task.kind === "replay") return message ? replayMessage(ledger, queue, message, task.by) : GONE;
  if (!delivery) return GONE;
  return task.kind === "purge" ? purgeDelivery(ledger, delivery, task.by) : redriveDelivery(ledger, delivery, task);
}

import type { Watch } from "../../catalog/watch.ts";
import { isWatchedBy } from "../../catalog/watch.ts";
import type { HandOver } from "../commit/claimant.ts";
import type { Plan } from "../commit/plan.ts";
import { planOf } from "../commit/plan.ts";
import type { QueueKey } from "../commit/query.ts";
import { deliveryQuery } from "../commit/query.ts";
import type { QueuePlan } from "../commit/queue-plan.ts";
import type { Delivery } from "../messages/delivery.ts";
import { DEFERRED_MARK, isResting, LANE, READERS } from "../messages/delivery.ts";
import { awaitsCommand, belongsWithReaders, isForBuiltInMonitor, isOpen } from "../messages/delivery-data.ts";
import { makeReady, wakeForLane } from "../messages/make-ready.ts";
import type { MessageLoader } from "../messages/message-loader.ts";
import type { Review } from "../messages/queue-state.ts";
import { leaveForReaders, offerToTriggers } from "../messages/sides.ts";
import type { ClaimHost } from "./run-claim.ts";
import { parkedOn } from "./unpark.ts";

/**
 * After a change of triggers, the lane looks again at the messages that were waiting, in order of arrival and beside
 * its live work. It reads outside any commit, and writes only the deliveries for which the change makes a difference.
 */

/** Reading a page of this size holds up the event loop for about a millisecond. */
const PAGE_ROWS = 250;
const PAGE_BYTES = 8 * 1024 * 1024;

const pageAfter = deliveryQuery<QueueKey & { after: number; upTo: number }>(
  "review-page",
  { after: "int8", upTo: "int8" },
  `d.seq > k.after and d.seq <= k."upTo" order by d.seq, d.side limit ${PAGE_ROWS}`,
);

/** What the review does with a delivery. `evaluate` changes it only if a trigger that has not acted on it now would. */
type Need = "nothing" | "change" | "evaluate";

function needOnReadersSide({ data }: Delivery, watch: Watch): Need {
  const { fingerprint, retrieving, triggers } = watch;
  if (fingerprint === 0) return "nothing";
  const seenBefore = retrieving ? data.unmatched : data.offered !== undefined;
  if (!seenBefore || data.actions?.some((it) => it.status !== "done" && isWatchedBy(watch, it.trigger)))
    return "change";
  if (data.offered === fingerprint) return "nothing";
  const removes = triggers.some(
    ({ trigger: { settings } }) => settings.processing !== "peek" && settings.unmatched !== "keep",
  );
  return removes ? "change" : "evaluate";
}

function needOnLaneSide(delivery: Delivery, { watch, state }: HandOver): Need {
  const { data, seq } = delivery;
  if (belongsWithReaders(delivery.data, watch)) return "change";
  // Deliveries that are not set aside meet the new triggers when their turn comes.
  if (!isResting(delivery) || isForBuiltInMonitor(data)) return "nothing";
  if (state.serialized && seq !== state.head) return "change";
  if (data.actions?.some((action) => isOpen(action) && !isWatchedBy(watch, action.trigger))) return "change";
  const untried = watch.triggers.some(({ trigger }) => !data.actions?.some((action) => action.trigger === trigger.id));
  return untried && data.offered !== watch.fingerprint ? "evaluate" : "nothing";
}

function needOf(delivery: Delivery, previous: Delivery | undefined, last: HandOver): Need {
  if (delivery.state === "stuck") return "nothing";
  if (delivery.side === LANE) return needOnLaneSide(delivery, last);
  // If the message has a shadow, which is the previous row, the peek triggers are reviewed on the shadow.
  return previous?.seq === delivery.seq && !last.watch.retrieving ? "nothing" : needOnReadersSide(delivery, last.watch);
}

function change(plan: Plan, queue: QueuePlan, delivery: Delivery, watch: Watch): void {
  if (delivery.state === "stuck") return;
  if (delivery.side === READERS) offerToTriggers(plan, delivery);
  // A delivery that has begun is left alone: its calls decide, and its settle goes by the new settings.
  else if (queue.lane?.hasBegun(delivery.seq)) return;
  else if (belongsWithReaders(delivery.data, watch) && !awaitsCommand(delivery.data)) leaveForReaders(plan, delivery);
  else wakeForLane(plan, delivery);
}

/**
 * Cuts a page to the bytes that may be loaded at once, never between a message and its shadow. Gives how many rows are
 * kept, and the last sequence number that they cover.
 */
function cutToSize(rows: Delivery[], needs: Need[], upTo: number): { count: number; through: number } {
  let bytes = 0;
  const over = rows.findIndex(({ size }, index) => {
    if (needs[index] === "evaluate") bytes += size;
    return bytes > PAGE_BYTES || index === PAGE_ROWS - 1;
  });
  const next = rows[over]?.seq;
  if (next === undefined) return { count: rows.length, through: upTo };
  return { count: rows.findIndex(({ seq }) => seq === next), through: next - 1 };
}

/**
 * Ends a review. No more messages will change sides, so each deferred delivery is made ready to be checked again. Some
 * may be deferred again behind a reader's lease, so this goes a page at a time, and keeps its position in `after` as
 * `upTo` plus the sequence number that it has reached.
 */
function wakeDeferred(plan: Plan, { state, rows }: QueuePlan, review: Review): void {
  const key = { tenantId: state.tenantId, queueId: state.id, endpoint: DEFERRED_MARK, limit: PAGE_ROWS };
  const stored = state.deferred > 0 ? (plan.read(parkedOn, { ...key, after: review.after - review.upTo }) ?? []) : [];
  const changed = [...rows.values()].flatMap(({ current }) => (current?.state === "deferred" ? current : []));
  for (const delivery of [...stored.filter((row) => !plan.changed(row)), ...changed]) makeReady(plan, delivery);
  const more = stored[PAGE_ROWS - 1];
  state.review = more ? { ...review, after: review.upTo + more.seq - 1 } : null;
}

export async function reviewNextPage(
  { engine, lane, worker }: ClaimHost,
  last: HandOver,
  loader: MessageLoader,
): Promise<void> {
  const { tenantId, id: queueId } = lane;
  const review = last.state.review as Review;
  const [rows = []] = await pageAfter.fetch(engine.enginePool, [{ tenantId, queueId, ...review }]);
  const needs = rows.map((row, index) => needOf(row, rows[index - 1], last));
  const { count, through } = cutToSize(rows, needs, review.upTo);
  const decided = await Promise.all(
    rows.slice(0, count).map(async (row, index) => {
      if (needs[index] !== "evaluate") return needs[index] === "change" ? row : [];
      const message = await loader.load(row);
      // If the message is missing or its rules fail, the delivery is changed, so that a pass meets the fault and
      // records it.
      return !message || (await worker.wouldAct(row, message, last.watch).catch(() => true)) ? row : [];
    }),
  );
  const changing = decided.flat();
  await engine.committer.commit({
    tenantId,
    queueId,
    weight: changing.length + 1,
    apply(ledger) {
      const plan = planOf(ledger);
      const state = plan.edit(lane);
      if (state.epoch !== lane.epoch || state.review?.id !== review.id || state.review.after !== review.after) return;
      const queue = plan.open(tenantId, queueId);
      for (const seen of changing) {
        const delivery = plan.find(seen);
        if (delivery) change(plan, queue, delivery, last.watch);
      }
      state.review = { ...review, after: Math.max(review.after, through) };
      if (through === review.upTo) wakeDeferred(plan, queue, state.review);
    },
  });
}

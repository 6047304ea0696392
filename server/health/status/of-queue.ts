import { counted } from "../../../common/counted.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { holdsMessages } from "../../catalog/settings/queue.ts";
import { isTopic } from "../../catalog/shown-kind.ts";
import { watchOf } from "../../catalog/watch.ts";
import { triggersOn } from "../../catalog/watched-queue.ts";
import { sendersOf } from "../../delivery/channels/find-channels.ts";
import { hasParked } from "../../engine/messages/counts.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { withoutNearNames } from "../../platform/near-names.ts";
import type { Facts } from "./facts.ts";
import { topicConditions } from "./of-topic.ts";
import { type Condition, type State, worstFirst } from "./states.ts";
import { inWords, waiting } from "./wording.ts";

type Queue = Definition<"queue">;

/** A message that has waited this long is worth a look, whatever the alerts say. */
export const LONG_WAIT_SECONDS = 300;

export function longWait(oldestAt: number, depth: number, now: number): Condition {
  const summary = `It holds a message that has waited ${inWords(now - oldestAt)}.`;
  return { state: "oldestAge", summary, since: oldestAt, messages: depth };
}

/** What is wrong with the messages that it holds. These change only with its state or the settings, not with time. */
function backlogTroubles(catalog: Catalog, queue: Queue, { depth, stuck, unmatched }: QueueState): Condition[] {
  const { type, maxDepth } = queue.settings;
  const troubles: Condition[] = [];
  const add = (state: State, messages: number, summary: string, cause?: Definition): void => {
    troubles.push({ state, messages, summary, cause });
  };
  if (depth >= maxDepth) add("full", depth, `It is full at ${counted(maxDepth, "message")}, so it refuses puts.`);
  if (depth === 0) return troubles;
  if (stuck > 0) add("stuck", stuck, `It holds ${counted(stuck, "dead letter")} that failed again, to be retried.`);
  if (type === "transmission" && sendersOf(catalog, queue).length === 0)
    add("stranded", depth, `It has no sender channel to empty it.${waiting(depth)}`);
  if (watchOf(catalog, queue).retrieving) {
    if (unmatched > 0) add("unmatched", unmatched, `It holds ${counted(unmatched, "message")} that no rule matched.`);
    return troubles;
  }
  const off = triggersOn(catalog, queue).find(({ settings }) => settings.processing !== "peek");
  if (off)
    add("triggerOff", depth, `It is not being emptied: its trigger "${off.name}" is disabled.${waiting(depth)}`, off);
  return troubles;
}

/** What each sample notes, so that the queues in trouble can be found, and so that it is known since when. */
export function troubleToNote(catalog: Catalog, queue: Queue, state: QueueState): State | null {
  if (isTopic(queue)) return null;
  return worstFirst(backlogTroubles(catalog, queue, state))[0]?.state ?? (hasParked(state) ? "heldUp" : null);
}

function inhibitions({ settings: { putEnabled, receiveEnabled } }: Queue): Condition[] {
  const conditions: Condition[] = [];
  if (!putEnabled) conditions.push({ state: "putsInhibited", summary: "It has puts inhibited, so it refuses them." });
  if (!receiveEnabled)
    conditions.push({
      state: "receivesInhibited",
      summary: "It has receives inhibited, so no reader or channel can take from it.",
    });
  return conditions;
}

/** How long a refused put counts as a trouble. If its client has given up, no accepted put will ever end it. */
const REFUSAL_COUNTS_MS = 3_600_000;

/** Refusals because the queue is full or inhibited are left out, since those have conditions of their own. */
function refusedPuts({ refused, now }: Facts, { id }: Queue): Condition[] {
  const tally = refused.get(id);
  if (!tally || tally.acceptedSince || now - tally.lastAt > REFUSAL_COUNTS_MS) return [];
  if (tally.code === "queue_full" || tally.code === "put_inhibited") return [];
  const summary = `It refused its latest put. ${withoutNearNames(tally.cause)}`;
  return [{ state: "putsRefused", summary, since: tally.lastAt }];
}

function absentMonitor({ unmonitored }: Facts, { name, manager }: Queue): Condition[] {
  const found = unmonitored.find((it) => it.name === name && it.manager === manager);
  if (!found) return [];
  const users = Object.entries({ queue: found.queues, trigger: found.triggers })
    .flatMap(([noun, [first, ...more]]) =>
      first === undefined ? [] : `the ${noun} "${first}"${more.length > 0 ? ` and ${more.length} more` : ""}`,
    )
    .join(", or ");
  const summary = `It has no monitor, so no program can start for ${users}. Run signalbox monitor.`;
  return [{ state: "monitorAbsent", summary }];
}

/** Attempts that fail while nothing gets through, where no endpoint, queue or channel is known to be the cause. */
export function failingLately(facts: Facts, queue: Queue): Condition[] {
  const { failedAttempts, deadLettered, consumed } = facts.lately(queue);
  if (failedAttempts + deadLettered === 0 || consumed > 0) return [];
  const failures = `${counted(failedAttempts, "failed attempt")} and ${counted(deadLettered, "dead letter")}`;
  return [{ state: "failing", summary: `It has had ${failures} in the last minute, and no success.` }];
}

function traffic(facts: Facts, queue: Queue): Condition {
  const { depth, arrived } = facts.stateOf(queue);
  const { consumed } = facts.lately(queue);
  if (consumed > 0)
    return { state: "working", summary: `It has had ${counted(consumed, "message")} consumed in the last minute.` };
  if (depth > 0) {
    const summary = `It holds ${counted(depth, "message")}. None was consumed in the last minute.`;
    return { state: "holding", summary, since: facts.gauges.get(queue.id)?.oldestAt };
  }
  return arrived > 0
    ? { state: "idle", summary: "It is empty." }
    : { state: "untried", summary: "It has had no message yet." };
}

function waitedLong({ gauges, stateOf, now }: Facts, queue: Queue): Condition[] {
  const [{ depth }, oldestAt] = [stateOf(queue), gauges.get(queue.id)?.oldestAt];
  return depth > 0 && oldestAt && now - oldestAt >= LONG_WAIT_SECONDS * 1000 ? [longWait(oldestAt, depth, now)] : [];
}

export function queueConditions(facts: Facts, queue: Queue): Condition[] {
  const { catalog } = facts;
  if (isTopic(queue))
    return [
      ...inhibitions(queue),
      ...refusedPuts(facts, queue),
      ...waitedLong(facts, queue),
      ...topicConditions(facts, queue),
    ];
  if (!holdsMessages(queue.settings))
    return [
      ...inhibitions(queue),
      ...refusedPuts(facts, queue),
      { state: "configured", summary: "It passes its messages on, and holds none." },
    ];
  const state = facts.stateOf(queue);
  const gauge = facts.gauges.get(queue.id);
  const conditions = backlogTroubles(catalog, queue, state).map(
    (trouble): Condition => ({ ...trouble, since: gauge?.trouble === trouble.state ? gauge.troubleSince : null }),
  );
  const { depth } = state;
  if (depth > 0 && facts.deadLetterHolders.includes(queue.id))
    conditions.push({ state: "deadLetters", summary: `It holds ${counted(depth, "dead letter")}.`, messages: depth });
  return [
    ...conditions,
    ...waitedLong(facts, queue),
    ...inhibitions(queue),
    ...refusedPuts(facts, queue),
    ...absentMonitor(facts, queue),
    ...failingLately(facts, queue),
    traffic(facts, queue),
  ];
}

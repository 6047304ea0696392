import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { describeMissing } from "../../catalog/missing.ts";
import { DEFAULT_INITIATION_QUEUE } from "../../catalog/names.ts";
import { watchOf } from "../../catalog/watch.ts";
import type { Caller } from "../../engine/caller.ts";
import { publicId } from "../../engine/messages/message.ts";
import { type QueueState, stateFrom } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { FIRING_CAUSES } from "../../engine/messages/triggering-steps.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { withoutNearNames } from "../../platform/near-names.ts";
import { memorySlot, underSettings } from "./memory.ts";
import { monitorCommand } from "./monitor-command.ts";
import { MonitorView, monitorsOf } from "./monitors.ts";
import { openUntil } from "./open-for-input.ts";
import { type Setup, setupOf } from "./setup.ts";
import { type Arming, depthOf } from "./trigger-event.ts";
import { countWaiting } from "./waiting-messages.ts";

const Condition = z.object({
  name: z.enum(["enabled", "count", "notOpenForInput", "receivable", "process", "initiationQueue", "monitor", "armed"]),
  met: z.boolean(),
  detail: z.string(),
});
type Condition = z.infer<typeof Condition>;

export const TriggeringStatus = z.object({
  queue: z.string(),
  manager: z.string(),
  summary: z.string().describe("The first thing that keeps the queue from firing."),
  conditions: z.array(Condition),
  count: z.int().describe("The waiting messages at or above minPriority."),
  depth: z.int().describe("The count at which it fires."),
  initiationQueue: z.string().nullable(),
  monitors: z.array(MonitorView),
  lastFired: z
    .object({ at: Time, cause: z.enum(FIRING_CAUSES), messageId: z.string(), triggerMessageId: z.string() })
    .nullable(),
});

interface Facts {
  catalog: Catalog;
  setup: Setup;
  state: QueueState;
  initiation: QueueState | undefined;
  arming: Arming;
  now: number;
}

type Verdict = [met: boolean, detail: string];

function enough({ setup: { triggering }, state, arming, now }: Facts): Verdict {
  const { type, minPriority, maxWaitSeconds } = triggering;
  const [count, depth] = [countWaiting(state, minPriority), depthOf(triggering)];
  const below = countWaiting(state, 0) - count;
  const sentences = [`${count} waiting; it fires at ${depth}.`];
  if (below > 0) sentences.push(`${below} more are below priority ${minPriority}, and do not count.`);
  const waits = type === "depth" && maxWaitSeconds !== null && count > 0 && count < depth;
  if (waits) sentences.push(`It also fires once the oldest has waited ${maxWaitSeconds} s.`);
  const overdue = waits && (arming.announced > 0 || (arming.since ?? now) + maxWaitSeconds * 1000 <= now);
  return [count >= depth || overdue, sentences.join(" ")];
}

function notOpen({ catalog, setup: { queue, triggering }, state, now }: Facts): Verdict {
  if (triggering.type === "every") return [true, "`every` fires whether or not the queue is open for input."];
  const until = openUntil(catalog, queue, state);
  if (until <= now) return [true, "Nobody has the queue open for input."];
  if (watchOf(catalog, queue).retrieving)
    return [false, "The queue is open for input: a retrieving trigger watches it."];
  if (state.leased > 0) return [false, `The queue is open for input: readers hold ${state.leased} lease(s).`];
  if (!Number.isFinite(until)) return [false, "The queue is open for input: its channel is active."];
  return [false, `The queue is open for input until ${isoTime(until)}: a reader waits on it, or has only just left.`];
}

function processFound({ catalog, setup: { queue, process, triggering, faults } }: Facts): Verdict {
  if (process) return [true, `The process "${process.name}" exists.`];
  if (!faults.process) return [true, "A transmission queue needs no process."];
  const { process: name } = triggering;
  return [false, name ? describeMissing(catalog, "process", { name, manager: queue.manager }) : faults.process];
}

function initiationTakes({
  catalog,
  setup: { queue, initiationName, initiationQueue, faults },
  initiation,
}: Facts): Verdict {
  const ref = { name: initiationName, manager: queue.manager };
  if (ref.name && !catalog.find("queue", ref.name, ref.manager)) return [false, describeMissing(catalog, "queue", ref)];
  if (!initiationQueue) return [false, faults.initiationQueue ?? ""];
  const { putEnabled, maxDepth } = initiationQueue.settings;
  if (!putEnabled) return [false, `Puts to the initiation queue "${initiationName}" are inhibited.`];
  if ((initiation?.depth ?? 0) >= maxDepth) return [false, `The initiation queue "${initiationName}" is full.`];
  return [true, `The initiation queue "${initiationName}" takes trigger messages.`];
}

function monitored({ catalog, setup, initiation, now }: Facts): Verdict {
  const { queue, process, endpoint, builtIn, initiationName, initiationQueue } = setup;
  if (builtIn)
    return [true, endpoint ? `The built-in monitor calls "${endpoint.name}".` : "The channel initiator serves it."];
  if (initiationQueue && initiation && openUntil(catalog, initiationQueue, initiation) > now)
    return [true, `A monitor has "${initiationName}" open.`];
  const fix = process?.settings.endpoint
    ? `The built-in monitor calls endpoints only from ${DEFAULT_INITIATION_QUEUE}.`
    : `Run: ${monitorCommand({ name: initiationName, manager: queue.manager }, process?.settings.program)}`;
  return [false, `No monitor has "${initiationName}" open. ${fix}`];
}

function armed({ setup: { triggering }, arming: { spent, announced, againAt } }: Facts): Verdict {
  if (spent) return [false, "It has fired, and `rearm` is manual. Arm it again."];
  if (triggering.type === "every") return [true, "It fires for each message that arrives."];
  if (announced === 0) return [true, "It is armed."];
  const again =
    againAt === undefined
      ? `It arms again when the count falls below ${announced}, or the last reader leaves.`
      : `If nobody opens the queue, it fires again at ${isoTime(againAt)}, unless its process still runs.`;
  return [false, `It has already fired for these messages. ${again}`];
}

function conditionsOf(facts: Facts): Condition[] {
  const { type, queue } = facts.setup;
  const { receiveEnabled } = queue.settings;
  const verdicts: Record<Condition["name"], Verdict> = {
    enabled: [type !== undefined, type ? `Triggering on ${type} is enabled.` : "Triggering is switched off."],
    count: enough(facts),
    notOpenForInput: notOpen(facts),
    receivable: [receiveEnabled, `Receives from the queue are ${receiveEnabled ? "allowed" : "inhibited"}.`],
    process: processFound(facts),
    initiationQueue: initiationTakes(facts),
    monitor: monitored(facts),
    armed: armed(facts),
  };
  return Condition.shape.name.options.map((name) => ({ name, met: verdicts[name][0], detail: verdicts[name][1] }));
}

/** "Why did it not fire?": each condition of a trigger event, as it now stands. */
export async function explainTriggering(
  { services, catalog, scope }: Caller,
  queue: Definition<"queue">,
): Promise<z.infer<typeof TriggeringStatus>> {
  const { tenantId, id, name, manager } = queue;
  const setup = setupOf(catalog, queue);
  const initiationQueue = setup?.initiationQueue;
  const states = await readStates(services.pool, tenantId, [id, initiationQueue?.id ?? 0]);
  const state = states.get(id) ?? stateFrom(tenantId, id, 0, {});
  const initiation = states.get(initiationQueue?.id ?? 0);
  const now = services.clock.now();
  const memory = setup && underSettings(memorySlot.get(state), setup);
  const found: Condition[] =
    setup && memory
      ? conditionsOf({ catalog, setup, state, initiation, arming: memory.arming, now })
      : [{ name: "enabled", met: false, detail: "The queue has no triggering." }];
  const conditions = scope.allows("peek") ? found : found.map((it) => ({ ...it, detail: withoutNearNames(it.detail) }));
  const last = memory?.last;
  return {
    queue: name,
    manager,
    summary: conditions.find(({ met }) => !met)?.detail ?? "Nothing holds it back.",
    conditions,
    count: countWaiting(state, setup?.triggering.minPriority ?? 0),
    depth: setup ? depthOf(setup.triggering) : 1,
    initiationQueue: setup?.initiationName ?? null,
    monitors: initiation && scope.allows("peek", initiationQueue) ? monitorsOf(catalog, initiation, now) : [],
    lastFired: last
      ? {
          at: isoTime(last.at),
          cause: last.cause,
          messageId: publicId(last.messageId),
          triggerMessageId: publicId(last.triggerMessageId),
        }
      : null,
  };
}

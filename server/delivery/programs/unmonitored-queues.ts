import { z } from "zod";
import { queuesOf, runsProgram } from "../../catalog/actions/actions.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { addressFrom } from "../../catalog/names.ts";
import { watchedName } from "../../catalog/watched-queue.ts";
import { type QueueState, stateFrom } from "../../engine/messages/queue-state.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { openUntil } from "./open-for-input.ts";
import { setupsNeedingMonitors, setupsServedBy } from "./setup.ts";
import { countWaiting } from "./waiting-messages.ts";

export const Unmonitored = z.object({
  name: z.string(),
  manager: z.string(),
  queues: z.array(z.string()).describe("The queues whose triggering names it."),
  triggers: z
    .array(z.string())
    .describe("The triggers whose command actions name it. One on another manager is NAME@MANAGER."),
  waiting: z.int().describe("The messages that wait on it, and on those queues."),
});
export type Unmonitored = z.infer<typeof Unmonitored>;

function commandTriggers(catalog: Catalog): Map<number, Set<string>> {
  const byQueue = new Map<number, Set<string>>();
  for (const trigger of catalog.all("trigger")) {
    const { settings } = trigger;
    const { manager } = watchedName(catalog, trigger);
    const name = addressFrom(manager, trigger);
    for (const rule of settings.enabled ? settings.rules : []) {
      const action = catalog.find("rule", rule)?.settings.action;
      const [queue] = runsProgram(action) ? queuesOf(action) : [];
      const route = queue ? resolveName(catalog, manager, queue) : undefined;
      if (route?.kind === "route" && !route.destination)
        byQueue.set(route.queue.id, (byQueue.get(route.queue.id) ?? new Set<string>()).add(name));
    }
  }
  return byQueue;
}

/** Whether any triggering or command action names the queue. */
export function isInitiationQueue(catalog: Catalog, queueId: number): boolean {
  const queue = catalog.byId("queue", queueId);
  const named = queue !== undefined && catalog.derivedFor(setupsServedBy, queue).length > 0;
  return named || catalog.derived(commandTriggers).has(queueId);
}

/** Those that triggering or a command action needs a monitor on. */
export function initiationQueueIds(catalog: Catalog): number[] {
  const ids = new Set([...catalog.derived(setupsNeedingMonitors).keys(), ...catalog.derived(commandTriggers).keys()]);
  return [...ids].filter((id) => id !== undefined);
}

/** Those of them that no monitor has open. A queue that is not in `states` counts as empty and closed. */
export function unmonitoredQueues(catalog: Catalog, states: Map<number, QueueState>, now: number): Unmonitored[] {
  const triggered = catalog.derived(setupsNeedingMonitors);
  const commanded = catalog.derived(commandTriggers);
  const waitingOn = ({ id }: Definition<"queue">, minPriority: number): number => {
    const state = states.get(id);
    return state ? countWaiting(state, minPriority) : 0;
  };
  return initiationQueueIds(catalog).flatMap((id) => {
    const [queue, state] = [catalog.byId("queue", id), states.get(id) ?? stateFrom(catalog.tenantId, id, 0, {})];
    if (!queue || openUntil(catalog, queue, state) > now) return [];
    const served = triggered.get(id) ?? [];
    return {
      name: queue.name,
      manager: queue.manager,
      queues: served.map((setup) => setup.queue.name),
      triggers: [...(commanded.get(id) ?? [])],
      waiting: served.reduce((sum, it) => sum + waitingOn(it.queue, it.triggering.minPriority), waitingOn(queue, 0)),
    };
  });
}

import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { text } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import type { Engine } from "../../engine/engine.ts";
import { guessQueueId, openQueue } from "../../engine/messages/open-queue.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { slot } from "../../engine/messages/slot.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { readersUntil } from "./open-for-input.ts";

/** A monitor announces itself at least every 15 seconds. */
const SILENCE_MS = 45_000;
/** The list is written with every commit on the initiation queue, so only the most recently seen are kept. */
const MAX_LISTED = 50;

export const MonitorHost = text(100).min(1).describe("The machine that the monitor runs on.");

export const Announcement = ManagerRef.extend({
  id: z.uuid(),
  host: MonitorHost,
  concurrency: z.int().min(1),
  running: z.int().min(0),
  leaving: z.boolean().default(false),
});
type Announcement = z.infer<typeof Announcement>;

export const MonitorView = z.object({
  initiationQueue: z.string(),
  manager: z.string(),
  id: z.string(),
  host: z.string(),
  concurrency: z.int(),
  running: z.int(),
  connectedAt: Time,
  seenAt: Time,
});

type Presence = Pick<Announcement, "id" | "host" | "concurrency" | "running"> & { connectedAt: number; seenAt: number };

const presences = slot<Presence[]>("monitors");

function present(state: QueueState, now: number): Presence[] {
  return (presences.get(state) ?? []).filter(({ seenAt }) => now - seenAt < SILENCE_MS);
}

/**
 * Notes a monitor for the list of monitors, and no more. An initiation queue counts as open only when something
 * receives from it.
 */
export function announceMonitor({ committer, catalogs }: Engine, scope: Scope, input: Announcement): Promise<void> {
  const { tenantId } = scope;
  const { id, host, concurrency, running, leaving } = input;
  return committer.commit({
    tenantId,
    queueId: guessQueueId(catalogs.cached(tenantId), input),
    apply(ledger) {
      const state = ledger.state(openQueue(ledger.catalog(tenantId), scope, input, "receive").queue);
      const known = present(state, ledger.now);
      const connectedAt = known.find((monitor) => monitor.id === id)?.connectedAt ?? ledger.now;
      const all = known.filter((monitor) => monitor.id !== id);
      if (!leaving) all.push({ id, host, concurrency, running, connectedAt, seenAt: ledger.now });
      presences.set(ledger, state, all.length > 0 ? all.slice(-MAX_LISTED) : undefined);
    },
  });
}

export function monitorsOf(catalog: Catalog, state: QueueState, now: number): z.infer<typeof MonitorView>[] {
  const queue: Definition<"queue"> | undefined = catalog.byId("queue", state.id);
  if (!queue || queue.deleted || readersUntil(state) <= now) return [];
  return present(state, now).map((monitor) => ({
    ...monitor,
    initiationQueue: queue.name,
    manager: queue.manager,
    connectedAt: isoTime(monitor.connectedAt),
    seenAt: isoTime(monitor.seenAt),
  }));
}

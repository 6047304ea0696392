import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { setupOf } from "../programs/setup.ts";
import { depthOf } from "../programs/trigger-event.ts";
import { type Run, runOf, streamSlot } from "./channel-state.ts";
import { type Channel, isPaired, partnerOf, transmissionQueueOf } from "./find-channels.ts";

export const ChannelStatus = z.object({
  state: z.enum(["unpaired", "inactive", "starting", "running", "retrying", "stopped"]),
  summary: z.string().describe("The state in a sentence, with what to do about it."),
  since: Time,
  gaveUp: z.boolean().describe("It stopped because its retries ran out."),
  lastError: z.string().nullable(),
  retryAt: Time.nullable(),
  shortRetriesLeft: z.int(),
  longRetriesLeft: z.int(),
  remoteManager: z.string().nullable().describe("The manager at the other end, once it is known."),
  depth: z.int().describe("Messages on a sender's transmission queue."),
  inDoubt: z.boolean().describe("A batch has been numbered, and the receiver has not yet confirmed it."),
  transferred: z.int().describe("Messages that have crossed."),
  lastTransferAt: Time.nullable(),
});
export type ChannelStatus = z.infer<typeof ChannelStatus>;

function summarise(catalog: Catalog, channel: Channel, state: ChannelStatus["state"], run: Run): string {
  if (state === "stopped") return run.gaveUp ? `It stopped when its retries ran out. ${run.error}` : "It is stopped.";
  if (state === "retrying") return `It is retrying. ${run.error}`;
  if (state === "unpaired") {
    return `It is unpaired. Define the receiver "${channel.name}" on exactly one other manager, or pair it with a URL and a credential.`;
  }
  if (state !== "inactive" || channel.settings.type === "receiver") return `It is ${state}.`;
  const queue = transmissionQueueOf(catalog, channel);
  if (!queue) return `It is inactive, since there is no transmission queue "${channel.settings.transmissionQueue}".`;
  const setup = setupOf(catalog, queue);
  const { depth, minPriority } = setup?.type
    ? { ...setup.triggering, depth: depthOf(setup.triggering) }
    : { depth: 1, minPriority: 0 };
  const priority = minPriority > 0 ? ` of priority ${minPriority} or more` : "";
  return `It is inactive, and starts when ${depth > 1 ? `${depth} messages${priority} wait` : `a message${priority} waits`}.`;
}

export function channelStatus(
  catalog: Catalog,
  channel: Channel,
  states: ReadonlyMap<number, QueueState>,
): ChannelStatus {
  const run = runOf(states.get(channel.id), channel);
  const { type, shortRetries, longRetries } = channel.settings;
  const queue = states.get(transmissionQueueOf(catalog, channel)?.id ?? 0);
  const state = type === "sender" && run.mode !== "stopped" && !isPaired(catalog, channel) ? "unpaired" : run.mode;
  return {
    state,
    summary: summarise(catalog, channel, state, run),
    since: isoTime(run.since),
    gaveUp: run.gaveUp ?? false,
    lastError: run.error ?? null,
    retryAt: state === "retrying" && run.retryAt ? isoTime(run.retryAt) : null,
    shortRetriesLeft: Math.max(0, shortRetries - run.failures),
    longRetriesLeft: Math.max(0, longRetries - Math.max(0, run.failures - shortRetries)),
    remoteManager: (type === "sender" ? partnerOf(catalog, channel)?.manager : undefined) ?? run.peer ?? null,
    depth: queue?.depth ?? 0,
    inDoubt: Boolean(queue && streamSlot.get(queue)?.inDoubt.length),
    transferred: run.messages,
    lastTransferAt: run.transferredAt === undefined ? null : isoTime(run.transferredAt),
  };
}

/** By default, of all the tenant's channels. */
export async function channelStatuses(
  { pool }: Pick<Platform, "pool">,
  catalog: Catalog,
  channels = catalog.all("channel"),
): Promise<{ channel: Channel; status: ChannelStatus }[]> {
  if (channels.length === 0) return [];
  const ids = channels.flatMap((channel) => [channel.id, transmissionQueueOf(catalog, channel)?.id ?? 0]);
  const states = await readStates(pool, catalog.tenantId, ids);
  return channels.map((channel) => ({ channel, status: channelStatus(catalog, channel, states) }));
}

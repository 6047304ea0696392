import { z } from "zod";
import { keyOf } from "../../catalog/kinds.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Engine } from "../../engine/engine.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import type { CallHost } from "../webhooks/call-endpoint.ts";
import { isActive, type Run, runOf, runSlot, streamSlot } from "./channel-state.ts";
import { type Channel, partnerOf, requireType, transmissionQueueOf } from "./find-channels.ts";
import { linkOf } from "./link.ts";
import { started } from "./review-channel.ts";

type Change = (run: Run, ledger: Ledger, channel: Channel) => Run;

async function changeRun(engine: Engine, scope: Scope, ref: QueueName, change: Change, verb?: string): Promise<void> {
  const { tenantId } = scope;
  scope.require("manage");
  const { id } = (await engine.catalogs.fresh(tenantId)).get("channel", ref);
  await engine.committer.commit({
    tenantId,
    queueId: id,
    apply(ledger) {
      const channel = ledger.catalog(tenantId).get("channel", ref);
      const state = ledger.state(channel);
      runSlot.set(ledger, state, change(runOf(state, channel), ledger, channel));
    },
  });
  const subject = keyOf("channel", ref.name, ref.manager);
  if (verb) await recordAudit(engine.prisma, scope, engine.clock.now(), { action: `channel.${verb}`, subject });
}

/** When a receiver is started, the senders in its tenant that it has been refusing try again at once. */
function retrySendersNow(ledger: Ledger, receiver: Channel): void {
  const catalog = ledger.catalog(receiver.tenantId);
  for (const manager of catalog.all("manager")) {
    const sender = catalog.find("channel", receiver.name, manager.name);
    if (sender?.settings.type !== "sender" || partnerOf(catalog, sender)?.id !== receiver.id) continue;
    const state = ledger.state(sender);
    const run = runOf(state, sender);
    if (run.mode === "retrying") runSlot.set(ledger, state, started(run, ledger.now));
  }
}

interface Start extends QueueName {
  /** A batch in doubt may go to another receiver than the one that it was first sent to. */
  resend?: boolean;
  /** The channel's `since` as the caller read it. */
  since?: string;
}

export function startChannel(engine: Engine, scope: Scope, ref: Start): Promise<void> {
  const start: Change = (run, ledger, channel) => {
    // A channel changes its state by itself all the time, and only a person's stop must not be undone unseen.
    if (run.mode === "stopped" && !run.gaveUp && ref.since && Date.parse(ref.since) !== Math.floor(run.since)) {
      const message = `The channel "${ref.name}" has been stopped since you read it, at ${isoTime(run.since)}. Nothing was done.`;
      throw new Refusal("precondition_failed", message);
    }
    if (channel.settings.type === "receiver") {
      retrySendersNow(ledger, channel);
      return isActive(run) ? run : { ...run, mode: "inactive", since: ledger.now };
    }
    const queue = ref.resend ? transmissionQueueOf(ledger.catalog(channel.tenantId), channel) : undefined;
    const stream = queue && streamSlot.get(ledger.state(queue));
    if (stream) streamSlot.set(ledger, ledger.state(queue), { ...stream, receiver: undefined });
    return run.mode === "running" && !stream ? run : started(run, ledger.now);
  };
  return changeRun(engine, scope, ref, start, "started");
}

/** Batches that are already numbered are still sent. The channel then stays stopped until someone starts it. */
export function stopChannel(engine: Engine, scope: Scope, ref: QueueName): Promise<void> {
  const stop: Change = (run, { now }) => ({ ...run, mode: "stopped", since: now, gaveUp: undefined });
  return changeRun(engine, scope, ref, stop, "stopped");
}

/** After a new pairing, an active sender tries it at once. */
export function reconnectChannel(engine: Engine, scope: Scope, ref: QueueName): Promise<void> {
  return changeRun(engine, scope, ref, (run, { now }) => (isActive(run) ? started(run, now) : run));
}

export const Ping = z.object({
  reachable: z.boolean(),
  detail: z.string(),
  remoteManager: z.string().nullable(),
  durationMs: z.number(),
});

/** Asks a sender's receiver for an answer, and changes nothing at either end. */
export async function pingChannel(services: CallHost, scope: Scope, ref: QueueName): Promise<z.infer<typeof Ping>> {
  scope.require("manage");
  const catalog = await services.catalogs.fresh(scope.tenantId);
  const sender = requireType(catalog.get("channel", ref), "sender");
  const startedAt = services.clock.now();
  const answer = await linkOf(
    services,
    catalog,
    sender,
    0,
  )?.({ stream: "ping", fromManager: sender.manager, parcels: [] });
  const durationMs = services.clock.now() - startedAt;
  if (answer?.kind === "receipt")
    return {
      reachable: true,
      detail: `The manager "${answer.manager}" answered.`,
      remoteManager: answer.manager,
      durationMs,
    };
  return { reachable: false, detail: answer?.detail ?? "The channel is unpaired.", remoteManager: null, durationMs };
}

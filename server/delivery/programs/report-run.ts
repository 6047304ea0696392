import { z } from "zod";
import { ManagerRef } from "../../catalog/refs.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { type QueueKey, query } from "../../engine/commit/query.ts";
import type { Engine } from "../../engine/engine.ts";
import { consume } from "../../engine/messages/consume.ts";
import { deadLetter } from "../../engine/messages/dead-letter.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { Command, MessageProperties } from "../../engine/messages/message.ts";
import { countTowards } from "../../engine/messages/totals.ts";
import { RUN_OUTCOMES } from "../../engine/messages/triggering-steps.ts";
import { returnLease } from "../../engine/readers/lease-messages.ts";
import { settleLeases } from "../../engine/readers/settle-leases.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { retryDelayMs } from "../webhooks/retry-delay.ts";
import { describeRunEnd } from "./describe-step.ts";
import { MonitorHost } from "./monitors.ts";
import { isInitiationQueue } from "./unmonitored-queues.ts";

const KEPT_OUTPUT = 4096;

export const RunStart = ManagerRef.extend({ receipt: z.string().max(64), host: MonitorHost });

export const RunEnd = RunStart.extend({
  outcome: z.enum(RUN_OUTCOMES),
  exitCode: z.int().optional(),
  signal: z
    .string()
    .regex(/^\w{1,20}$/)
    .optional(),
  ms: z.number().min(0).default(0),
  output: z.string().max(65_536).default("").describe(`The last ${KEPT_OUTPUT} characters are kept.`),
  retry: z.boolean().default(true).describe("False if the run would fail in the same way each time."),
});

const storedProperties = query<QueueKey & { id: string }, { properties: MessageProperties }>(
  "message-properties",
  { id: "text" },
  "select m.properties from message m where m.tenant_id = k.tenant_id and m.id = k.id::uuid limit 1",
);

/** Calls `report` with the leased message's command, which comes from the store and not from the monitor. */
function onRun(
  engine: Engine,
  scope: Scope,
  { name, manager, receipt }: z.infer<typeof RunStart>,
  report: (ledger: Ledger, delivery: Delivery, command: Command | undefined) => void,
): Promise<unknown> {
  return settleLeases(engine, scope, { name, manager, receipts: [receipt] }, (ledger, delivery) => {
    const { tenantId, queueId, messageId } = delivery;
    const rows = ledger.read(storedProperties, { tenantId, queueId, id: messageId });
    if (rows) report(ledger, delivery, rows[0]?.properties.command);
  });
}

function runOf(
  { data }: Delivery,
  monitor: string,
  command?: Command,
): { monitor: string; program: string; number: number } {
  return { monitor, program: command?.program ?? "", number: data.lease ?? 1 };
}

export async function reportRunStart(engine: Engine, scope: Scope, input: z.infer<typeof RunStart>): Promise<void> {
  await onRun(engine, scope, input, (ledger, delivery, command) =>
    ledger.record(delivery, { type: "runStarted", ...runOf(delivery, input.host, command) }),
  );
}

/** Ends the lease. A failure is retried by the command's own policy, and leaves `backoutCount` alone. */
export async function reportRunEnd(engine: Engine, scope: Scope, input: z.infer<typeof RunEnd>): Promise<void> {
  const { host, outcome, exitCode, signal, ms } = input;
  const output = input.output.slice(-KEPT_OUTPUT).toWellFormed().replaceAll("\0", "\uFFFD");
  let mistaken = false;
  await onRun(engine, scope, input, (ledger, delivery, command) => {
    const { failedRuns = 0 } = delivery.data;
    // A monitor that was pointed at an application's queue must not dead-letter all that it holds.
    if (!command && !isInitiationQueue(ledger.catalog(delivery.tenantId), delivery.queueId)) {
      returnLease(ledger, delivery);
      ledger.afterCommit(() => (mistaken = true));
      return;
    }
    const failed = outcome !== "succeeded" && outcome !== "stopped";
    const policy = { delaysSeconds: command?.retryDelaysSeconds ?? [] };
    const delay = failed && input.retry ? retryDelayMs(policy, failedRuns + 1) : null;
    const retryAt = delay === null ? undefined : ledger.now + delay;
    const step = {
      type: "runEnded" as const,
      ...runOf(delivery, host, command),
      outcome,
      exitCode,
      signal,
      ms,
      output,
      retryAt,
    };
    ledger.record(delivery, step);
    if (failed) countTowards(ledger, delivery, "failedAttempts");

    if (outcome === "stopped") returnLease(ledger, delivery);
    else if (retryAt !== undefined) returnLease(ledger, delivery, { failedRuns: failedRuns + 1, notBefore: retryAt });
    // `first` fires again by itself, so its failures would only fill the dead-letter queue.
    else if (!failed || command?.origin.triggering === "first") consume(ledger, delivery, "monitor");
    else {
      const ran = outcome === "failed" || outcome === "timedOut";
      deadLetter(ledger, delivery, ran ? "retriesExhausted" : "undeliverable", describeRunEnd(step));
    }
  });
  if (!mistaken) return;
  const message = `"${input.name}" holds ordinary messages, and is nobody's initiation queue. Monitor the queue that triggering or a command action names.`;
  throw new Refusal("conflict", message);
}

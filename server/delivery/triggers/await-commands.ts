import type { Watch } from "../../catalog/watch.ts";
import { isWatchedBy } from "../../catalog/watch.ts";
import type { CommitHooks } from "../../engine/commit/hooks.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { noteProgress } from "../../engine/lanes/settle-claim.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { LANE } from "../../engine/messages/delivery.ts";
import type { ActionProgress, Failure } from "../../engine/messages/delivery-data.ts";
import { isRetrieved } from "../../engine/messages/delivery-data.ts";
import { endStay } from "../../engine/messages/end-stay.ts";
import { wakeForLane } from "../../engine/messages/make-ready.ts";
import { rowsAt } from "../../engine/messages/sides.ts";
import type { Step } from "../../engine/messages/steps.ts";
import { consumeForTriggers } from "./finish-delivery.ts";

/**
 * A command action puts a message on an initiation queue, and waits for that message to leave it. The two deliveries
 * name each other, and whichever leaves first tells the other, in the same commit.
 */

/** Takes a command off its initiation queue, unless its program is running. Returns whether it is gone. */
function withdraw(ledger: Ledger, tenantId: number, command: NonNullable<ActionProgress["command"]>): boolean {
  const { message } = rowsAt(ledger, { tenantId, ...command });
  if (message?.state === "leased") return false;
  if (message) endStay(ledger, message, { type: "discarded", cause: "withdrawn" });
  return true;
}

/** Withdraws the commands of triggers that were disabled. The action starts afresh if its trigger is enabled again. */
export function withdrawUnwantedCommands(
  ledger: Ledger,
  { tenantId }: Delivery,
  actions: ActionProgress[],
  watch: Watch,
): void {
  for (const action of actions) {
    if (action.command && !isWatchedBy(watch, action.trigger) && withdraw(ledger, tenantId, action.command))
      action.command = undefined;
  }
}

function failureOf(step: Step): Failure | undefined {
  if (step.type === "consumed") return undefined;
  if (step.type === "discarded" && step.cause === "failed") return { reason: step.reason, detail: step.detail };
  return { reason: "undeliverable", detail: `Its command was ${step.type} on the initiation queue.` };
}

function noteCommandEnd(ledger: Ledger, command: Delivery, step: Step): void {
  const { tenantId, queueId, seq, data } = command;
  const origin = data.awaitedBy && ledger.find({ tenantId, ...data.awaitedBy, side: LANE });
  const ended = origin?.data.actions?.find(
    (action) => action.command?.queueId === queueId && action.command.seq === seq,
  );
  if (!origin || !ended) return;
  const commandFailure = failureOf(step);
  const after: ActionProgress = {
    ...ended,
    command: undefined,
    commandFailure,
    status: commandFailure ? "pending" : "done",
  };
  const actions = (origin.data.actions ?? []).map((action) => (action === ended ? after : action));
  const noted = noteProgress(ledger, origin, { actions });
  const finished = isRetrieved(noted.data) && actions.every(({ status }) => status === "done");
  // A finished message is consumed in this commit, or its time to live could run out before the lane reached it.
  if (finished && origin.state === "awaitingCommand") consumeForTriggers(ledger, noted);
  else if (origin.state !== "stuck") wakeForLane(ledger, noted);
}

export const commandHooks: CommitHooks = {
  left(ledger, delivery, step) {
    const { actions, awaitedBy } = delivery.data;
    for (const { command } of actions ?? []) if (command) withdraw(ledger, delivery.tenantId, command);
    if (awaitedBy && !(step.type === "discarded" && step.cause === "withdrawn")) noteCommandEnd(ledger, delivery, step);
  },
};

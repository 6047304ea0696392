import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Settlement } from "../../engine/lanes/claim.ts";
import { noteProgress, retryAfterFault, setWaiting } from "../../engine/lanes/settle-claim.ts";
import { backOut } from "../../engine/messages/back-out.ts";
import { expire } from "../../engine/messages/dead-letter.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { hasExpired } from "../../engine/messages/delivery.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { awaitsCommand, BUILT_IN, isForBuiltInMonitor, isOpen } from "../../engine/messages/delivery-data.ts";
import { watchAt } from "../../engine/messages/sides.ts";
import { countTowards } from "../../engine/messages/totals.ts";
import { withdrawUnwantedCommands } from "./await-commands.ts";
import { commitSends } from "./commit-sends.ts";
import { finishDelivery, retrieves } from "./finish-delivery.ts";
import type { Pass, Send } from "./pass.ts";

/** A delivery can be parked on only one endpoint. If it waits for others too, it is woken this often to try them. */
const OTHER_ENDPOINTS_MS = 30_000;

/** The actions of the triggers that took part in the pass. Any other action's trigger is disabled, so it only waits. */
function liveActions({ triggers, delivery }: Pass, actions: ActionProgress[]): ActionProgress[] {
  const direct = delivery.data.subscription !== undefined || isForBuiltInMonitor(delivery.data);
  return actions.filter(
    (action) =>
      (direct && action.version === BUILT_IN) || triggers.some(({ trigger }) => trigger.id === action.trigger),
  );
}

function transactionalTriggers({ triggers }: Pass): number[] {
  return triggers.flatMap(({ trigger }) => (trigger.settings.processing === "transactional" ? trigger.id : []));
}

/**
 * Makes the pass's puts. A transaction's forwards and replies are made only in the commit that removes the message, so
 * they wait until every other action has ended, including the transaction's commands.
 */
function makeSends(ledger: Ledger, delivery: Delivery, pass: Pass, actions: ActionProgress[]): void {
  const transactional = transactionalTriggers(pass);
  const actionOf = (send: Send): ActionProgress => actions[send.action] as ActionProgress;
  const inTransaction = (send: Send): boolean => transactional.includes(actionOf(send).trigger);
  const last = pass.sends.filter((send) => inTransaction(send) && send.as !== "command");
  for (const send of pass.sends)
    if (!last.includes(send)) commitSends(ledger, delivery, [send], actions, inTransaction(send));
  const held = last.map(actionOf);
  const hindered = liveActions(pass, actions).some(
    (action) =>
      (isOpen(action) && !held.includes(action)) ||
      (action.status === "failed" && transactional.includes(action.trigger)),
  );
  if (last.length > 0 && !hindered) commitSends(ledger, delivery, last, actions, true);
}

/** One failed action undoes its whole transaction. Returns the action that failed in this pass and will be retried. */
function rollBack(pass: Pass, live: ActionProgress[]): ActionProgress | undefined {
  let retried: ActionProgress | undefined;
  for (const id of transactionalTriggers(pass)) {
    const own = live.filter(({ trigger }) => trigger === id);
    const failed = own.find(({ status }) => status === "failed");
    const cause = failed ?? own.find(({ status, failure }) => status === "rolledBack" && failure);
    if (!cause) continue;
    if (!failed) retried ??= { ...cause };
    const undone = { status: cause.status, retryAt: cause.retryAt, failure: failed?.failure, reply: undefined };
    // An action can be committed already only if its trigger was made transactional while the message was under way.
    for (const action of own) if (!action.committed) Object.assign(action, undone);
  }
  return retried;
}

function wait(
  ledger: Ledger,
  delivery: Delivery,
  pass: Pass,
  open: ActionProgress[],
  rolledBack?: ActionProgress,
): void {
  // On a serialized queue, a retry also waits for the commands of its trigger's earlier rules.
  const behindCommand = ({ trigger }: ActionProgress, index: number): boolean =>
    pass.watch.serialized && open.slice(0, index).some((other) => other.command && other.trigger === trigger);
  const times = open.flatMap((action, index) =>
    action.waiting || behindCommand(action, index) ? [] : (action.retryAt ?? []),
  );
  if (new Set(pass.waitsFor.values()).size > 1) times.push(ledger.now + OTHER_ENDPOINTS_MS);
  for (const { until, recalled } of pass.places?.values() ?? []) {
    // The batch has recalled the delivery already. Left ready, it comes straight back to the lane.
    if (recalled) return;
    times.push(until);
  }
  const retryAt = times.length > 0 ? Math.min(...times) : undefined;
  if (rolledBack) {
    backOut(ledger, delivery, { cause: "rolledBack", until: retryAt, detail: rolledBack.failure?.detail });
    return;
  }
  // An endpoint that is only at its limit, and neither paused nor down, is likely to have room soonest.
  const waits = [...pass.waitsFor];
  const parkedOn = (waits.find(([{ waiting }]) => waiting === "limit") ?? waits[0])?.[1];
  if (parkedOn !== undefined) setWaiting(ledger, delivery, { state: "parked", parkedOn }, retryAt);
  else if (awaitsCommand(delivery.data)) setWaiting(ledger, delivery, { state: "awaitingCommand" }, retryAt);
  else setWaiting(ledger, delivery, { state: "scheduled" }, retryAt ?? ledger.now);
}

/** Writes the pass's history and makes its puts. Gives its actions as that leaves them. */
function recordPass(ledger: Ledger, delivery: Delivery, pass: Pass): ActionProgress[] {
  const sameVerdict = delivery.data.unmatched && pass.actions.length === (delivery.data.actions?.length ?? 0);
  for (const step of pass.steps) {
    if (step.type !== "evaluated" || !sameVerdict) ledger.record(delivery, step);
    if (step.type === "attempt" && !step.delivered) countTowards(ledger, delivery, "failedAttempts");
  }
  // The actions are copied, since the commit may be planned again. An action with a command is taken from the stored
  // delivery, because that command may have ended during the pass.
  const stored = ({ trigger, rule }: ActionProgress): ActionProgress | undefined =>
    delivery.data.actions?.find((other) => other.trigger === trigger && other.rule === rule);
  const actions = pass.actions.map((action) => ({ ...((action.command && stored(action)) ?? action) }));
  if (pass.sends.length > 0) makeSends(ledger, delivery, pass, actions);
  return actions;
}

/** Commits what a pass has done so far. */
export function savePass(ledger: Ledger, delivery: Delivery, pass: Pass): void {
  noteProgress(ledger, delivery, { actions: recordPass(ledger, delivery, pass) });
}

/** Commits a pass: its history, its puts, and what becomes of the delivery. `stored` is the row as it now is. */
export function settlePass(ledger: Ledger, stored: Delivery, pass: Pass): void {
  const actions = recordPass(ledger, stored, pass);
  const commandEnded = actions.some(({ command }, index) => !command && pass.actions[index]?.command);
  const watch = watchAt(ledger, stored);
  withdrawUnwantedCommands(ledger, stored, actions, watch);
  const live = liveActions(pass, actions);
  const rolledBack = pass.watch.serialized ? rollBack(pass, live) : undefined;
  // A shadow's pass leaves out the retrieving triggers. So if the message has since replaced its shadow, the pass does
  // not count as the triggers having seen the message.
  const sameRow = stored.data.shadow === pass.delivery.data.shadow;
  const delivery = noteProgress(ledger, stored, {
    actions: actions.length > 0 ? actions : undefined,
    offered: sameRow && pass.triggers.length > 0 ? pass.watch.fingerprint : stored.data.offered,
    unmatched: stored.data.unmatched && !actions.some(({ retrieves }) => retrieves) ? true : undefined,
    resumed: undefined,
  });

  const open = actions.filter((action) => action.command || (isOpen(action) && live.includes(action)));
  const outdated = !sameRow || watch.fingerprint !== pass.watch.fingerprint;
  // Calls that have been made decide the outcome, whatever has changed or expired since they began.
  const decided = sameRow && open.length === 0 && live.some((action) => retrieves(pass, action));
  if (pass.fault !== undefined && !decided) retryAfterFault(ledger, delivery, pass.fault);
  else if (!decided && !rolledBack && (outdated || pass.interrupted || commandEnded)) {
    // The delivery stays ready, and so comes back to the lane for another pass.
    if (pass.interrupted && hasExpired(delivery, ledger.now)) expire(ledger, delivery);
  } else if (open.length > 0) wait(ledger, delivery, pass, open, rolledBack);
  else finishDelivery(ledger, delivery, pass, live);
}

export function settlementOf(pass: Pass, settle: typeof settlePass): Settlement {
  return {
    bytes: pass.sends.length > 0 ? pass.delivery.size : 0,
    apply: (ledger, current) => settle(ledger, current, pass),
    callsMade: () => pass.steps.flatMap((step) => (step.type === "attempt" ? { ...step, retryAt: undefined } : [])),
  };
}

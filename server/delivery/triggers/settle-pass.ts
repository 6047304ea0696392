import { watchOf } from "../../catalog/watch.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { backOut } from "../../engine/messages/back-out.ts";
import { expire } from "../../engine/messages/dead-letter.ts";
import { type ActionProgress, type Delivery, hasExpired, State } from "../../engine/messages/delivery.ts";
import { commitSends } from "./commit-sends.ts";
import { finishDelivery } from "./finish-delivery.ts";
import type { Pass, Send } from "./pass.ts";

/** A delivery can be parked on one endpoint only. If it waits for others too, it looks at them this often. */
const OTHER_ENDPOINTS_MS = 30_000;

function isOpen({ status }: ActionProgress): boolean {
  return status === "pending" || status === "rolledBack";
}

function transactionalTriggers({ triggers }: Pass): number[] {
  return triggers.flatMap(({ trigger }) => (trigger.settings.processing === "transactional" ? trigger.id : []));
}

/** A transaction's sends are made only in the commit that removes the message, so after all else has ended. */
function makeSends(
  ledger: Ledger,
  delivery: Delivery,
  pass: Pass,
  actions: ActionProgress[],
  live: ActionProgress[],
): void {
  const transactional = transactionalTriggers(pass);
  const actionOf = (send: Send): ActionProgress => actions[send.action] as ActionProgress;
  const deferred = pass.sends.filter((send) => transactional.includes(actionOf(send).trigger));
  for (const send of pass.sends) if (!deferred.includes(send)) commitSends(ledger, delivery, [send], actions, false);
  const held = deferred.map(actionOf);
  const hindered = live.some(
    (action) =>
      (isOpen(action) && !held.includes(action)) ||
      (action.status === "failed" && transactional.includes(action.trigger)),
  );
  if (deferred.length > 0 && !hindered) commitSends(ledger, delivery, deferred, actions, true);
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
    for (const action of own) Object.assign(action, undone);
  }
  return retried;
}

function wait(
  ledger: Ledger,
  delivery: Delivery,
  pass: Pass,
  actions: ActionProgress[],
  open: ActionProgress[],
  rolledBack?: ActionProgress,
): void {
  const { resumed: _resumed, passes = 0, ...rest } = delivery.data;
  const times = open.flatMap(({ retryAt, waiting }) => (retryAt === undefined || waiting ? [] : retryAt));
  if (new Set(pass.waitsFor).size > 1) times.push(ledger.now + OTHER_ENDPOINTS_MS);
  const notBefore = times.length > 0 ? Math.min(...times) : undefined;
  const data = { ...rest, actions, passes: passes + 1, offered: pass.watch.stamp, notBefore };
  const [parkedOn] = pass.waitsFor;
  if (rolledBack) {
    backOut(ledger, ledger.update(delivery, { data }), {
      cause: "rolledBack",
      until: notBefore,
      detail: rolledBack.failure?.detail,
    });
  } else if (parkedOn !== undefined) ledger.update(delivery, { state: State.parked, parkedOn, data });
  else ledger.update(delivery, { state: State.timed, data: { ...data, notBefore: notBefore ?? ledger.now } });
}

/** Commits a pass: its history, its puts, and what becomes of the delivery. `delivery` is the row as it now is. */
export function settlePass(ledger: Ledger, delivery: Delivery, pass: Pass): void {
  const queue = ledger.queue(delivery);
  const state = ledger.state(queue);
  for (const step of pass.steps) {
    ledger.record(delivery, step);
    if (step.type === "attempt" && !step.delivered) state.failedAttempts++;
  }
  // The plan may be made again, so the pass itself must stay as it is.
  const actions = pass.actions.map((action) => ({ ...action }));
  const live = actions.filter((action) => pass.triggers.some(({ trigger }) => trigger.id === action.trigger));
  if (pass.sends.length > 0) makeSends(ledger, delivery, pass, actions, live);
  const rolledBack = pass.watch.serialized ? rollBack(pass, live) : undefined;
  const open = live.filter(isOpen);
  const outdated =
    watchOf(ledger.catalog(queue.tenantId), queue).stamp !== pass.watch.stamp ||
    delivery.data.shadow !== pass.delivery.data.shadow;

  if (!rolledBack && (pass.abandoned || outdated)) {
    const { passes = 0, offered, ...rest } = delivery.data;
    const evaluated = !outdated && (pass.steps.length > 0 || offered === pass.watch.stamp);
    const data = { ...rest, actions, passes: passes + 1, offered: evaluated ? pass.watch.stamp : undefined };
    const again = ledger.update(delivery, { data });
    if (pass.abandoned && hasExpired(again, ledger.now)) expire(ledger, again);
  } else if (open.length > 0) wait(ledger, delivery, pass, actions, open, rolledBack);
  else finishDelivery(ledger, delivery, pass, actions, live);
}

import { DEFAULT_RETRY_POLICY } from "../../catalog/settings/retry-policy.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { newMessageId, sizeOf } from "../../engine/messages/message.ts";
import { COPY_BUDGET, MAX_HOPS, routeTo, sendAlong, viaOf } from "../../engine/messages/route-to.ts";
import type { Route } from "../../engine/routing/resolve-name.ts";
import { withoutNearNames } from "../../platform/near-names.ts";
import { nextDelayMs } from "../webhooks/retry-delay.ts";
import { actionFailedStep, failForGood, type Send } from "./pass.ts";

/** The budget of further copies that each new copy inherits. Negative if the delivery's budget is too small for all. */
export function budgetShare(ledger: Ledger, delivery: Delivery, actions: ActionProgress[]): number | undefined {
  const copies = actions.reduce((sum, action) => sum + action.copies, 0);
  if (copies === 0) return delivery.data.budget;
  const all = copies + Number(ledger.queue(delivery).settings.journal);
  return Math.floor(((delivery.data.budget ?? COPY_BUDGET) - all) / all);
}

function loopDetail({ data }: Delivery, share: number): string | undefined {
  if ((data.hops ?? 0) >= MAX_HOPS) return `It has made ${MAX_HOPS} hops, so it is taken to be in a loop.`;
  if (share < 0) return `One put may lead to ${COPY_BUDGET} copies, and this message's share of them is used up.`;
}

type Router = (address: string) => ReturnType<typeof routeTo>;

/** Routes addresses before any message is put, and so counts those that lead to the same queue against its room. */
function routerFor(ledger: Ledger, delivery: Delivery): Router {
  const { tenantId, manager } = ledger.queue(delivery);
  const counts = new Map<number, number>();
  return (address) => {
    const route = routeTo(ledger, tenantId, manager, address);
    if (route.kind === "noRoute") return route;
    const count = (counts.get(route.queue.id) ?? 0) + 1;
    counts.set(route.queue.id, count);
    return count === 1 ? route : routeTo(ledger, tenantId, manager, address, count);
  };
}

/** The routes of one send. If any is refused, it notes the failure in the action and gives none. */
function routesOf(
  ledger: Ledger,
  delivery: Delivery,
  send: Send,
  action: ActionProgress,
  share: number,
  { transactional, route }: { transactional: boolean; route: Router },
): Route[] | undefined {
  const routes = send.addresses.map(route);
  const loop = loopDetail(delivery, share);
  const refusal = routes.find((it) => it.kind === "noRoute");
  const detail = loop ?? (refusal && withoutNearNames(refusal.message));
  if (detail === undefined) return routes as Route[];
  const delay = loop ? null : nextDelayMs(DEFAULT_RETRY_POLICY, ++action.failures, transactional);
  if (delay === null) failForGood(action, loop ? "loop" : "undeliverable", detail);
  else action.retryAt = Math.ceil(ledger.now + delay);
  if (transactional && !loop) Object.assign(action, { status: "rolledBack", failure: { reason: "backout", detail } });
  ledger.record(delivery, actionFailedStep(action, detail));
}

/**
 * A command's action waits for its program to exit, unless the command crosses a channel, from where no word returns.
 */
function isAwaited({ as }: Send, { destination }: Route): boolean {
  return as === "command" && !destination;
}

function put(
  ledger: Ledger,
  delivery: Delivery,
  send: Send,
  action: ActionProgress,
  { route, budget, transactional }: { route: Route; budget: number; transactional: boolean },
): void {
  const { as, child } = send;
  const { hops = 0, expiresAt, reportTo } = delivery.data;
  const awaitedBy = isAwaited(send, route) ? { queueId: delivery.queueId, seq: delivery.seq } : undefined;
  const data = {
    hops: hops + 1,
    budget,
    reportTo,
    awaitedBy,
    expiresAt: as === "forward" || awaitedBy ? expiresAt : undefined,
  };
  const { trigger, rule } = action;
  const [to, via] = [route.queue.id, viaOf(route)];
  if (!child) {
    ledger.record(delivery, { type: "sent", as, trigger, rule, to });
    ledger.record({ ...delivery, queueId: to }, { type: "arrived", cause: "forward", from: delivery.queueId, via });
    sendAlong(ledger, route, { ...delivery, data });
    return;
  }
  const id = newMessageId(ledger.now);
  const properties = { ...child.properties, queueId: to, sentAt: ledger.now, source: route.queue.manager, via };
  // In a transaction the command has no retries of its own, since the whole transaction is tried again.
  if (awaitedBy && transactional && properties.command)
    properties.command = { ...properties.command, retryDelaysSeconds: [] };
  ledger.record(delivery, { type: "sent", as, trigger, rule, to, child: id });
  ledger.store(delivery.tenantId, { ...child, id, properties });
  const arrival = { messageId: id, priority: delivery.priority, size: sizeOf(child), group: child.group, data };
  const { seq } = sendAlong(ledger, route, arrival);
  if (awaitedBy) action.command = { queueId: to, seq };
}

/** Makes all of these sends or none, and notes the result in their actions. */
export function commitSends(
  ledger: Ledger,
  delivery: Delivery,
  sends: Send[],
  actions: ActionProgress[],
  transactional: boolean,
): void {
  const share = budgetShare(ledger, delivery, actions) ?? 0;
  const route = routerFor(ledger, delivery);
  const routed = sends.map((send) => {
    const action = actions[send.action] as ActionProgress;
    return { send, action, routes: routesOf(ledger, delivery, send, action, share, { transactional, route }) };
  });
  if (routed.some(({ routes }) => !routes)) return;
  for (const { send, action, routes = [] } of routed) {
    for (const it of routes) put(ledger, delivery, send, action, { route: it, budget: share, transactional });
    Object.assign(action, {
      status: action.command ? "pending" : "done",
      committed: send.as !== "command" || undefined,
      retryAt: undefined,
      reply: undefined,
    });
  }
}

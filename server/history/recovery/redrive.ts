import { allowedQueueIds } from "../../catalog/allowed-queues.ts";
import { Address, formatAddress } from "../../catalog/names.ts";
import { watchOf } from "../../catalog/watch.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { enqueueCopy } from "../../engine/messages/copies.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { DeadLetter } from "../../engine/messages/delivery-data.ts";
import { endStay } from "../../engine/messages/end-stay.ts";
import { publicId } from "../../engine/messages/message.ts";
import { refuseRoute } from "../../engine/messages/put-messages.ts";
import { routeTo, sendAlong } from "../../engine/messages/route-to.ts";
import { enqueueShadow, rowsAt } from "../../engine/messages/sides.ts";
import { requireSend } from "../../engine/routing/require-send.ts";
import { type Route, resolveName } from "../../engine/routing/resolve-name.ts";
import { recordDone } from "../../identity/tenants/audit.ts";
import type { ErrorCode } from "../../platform/errors.ts";
import { mayOnQueue } from "../search/find-messages.ts";
import { deliveriesToChange, isLetter, locate, type MessageRef, outOfReach, requireSubscription } from "./locate.ts";
import { reopenActions } from "./reopen-actions.ts";

/** The caller's permissions at the time of the request. A job keeps them, since it runs on without the caller. */
export interface RedriveRights {
  by: string;
  /** The ids of the queues that they may send to, or null for all. */
  origins: number[] | null;
  /** Where dead letters are to go in place of their origin: an address, on the manager that holds them. */
  target?: string;
}

/** Why one message was left where it is. */
export interface Obstacle {
  code: ErrorCode;
  message: string;
}

const LETTERS_IN_COMMIT = 1000;

const NOT_A_DEAD_LETTER: Obstacle = { code: "conflict", message: "The message is not waiting as a dead letter." };
export const GONE: Obstacle = { code: "conflict", message: "The message left the queue meanwhile." };
const NO_ORIGIN: Obstacle = {
  code: "invalid_request",
  message: "The message is no dead letter, so it has no queue to go back to. Name a destination.",
};
const FORBIDDEN: Obstacle = {
  code: "forbidden",
  message: 'Redriving needs the "send" permission on the queue that the message came from.',
};

function originDeleted(name: string): Obstacle {
  const advice = "Make it again, or redrive to another queue.";
  return { code: "not_found", message: `There is no queue "${name}" any more. ${advice}` };
}

export const Target = Address.optional().describe("Put them on this queue, and not where they came from.");

export function rightsOf({ catalog, scope }: Caller, target?: string): RedriveRights {
  return { by: scope.actor.name, origins: allowedQueueIds(catalog, scope, "send"), target };
}

function covers(
  { origins }: RedriveRights,
  { queueId, destination }: Pick<DeadLetter, "queueId" | "destination">,
): boolean {
  return !origins || (!destination && origins.includes(queueId));
}

/** With a target, the right to send there is what counts, and that is checked where its name is resolved. */
export function mayRedrive(rights: RedriveRights, letter: DeadLetter): boolean {
  return rights.target !== undefined || covers(rights, letter);
}

/**
 * Redrives a peek trigger's dead letter. The message itself never left its queue, so only the peek triggers get it
 * back, and it takes no room there.
 */
function restoreShadow(ledger: Ledger, delivery: Delivery, letter: DeadLetter): Delivery | Obstacle {
  const queue = ledger.queue({ ...delivery, queueId: letter.queueId });
  const { triggers, fingerprint } = watchOf(ledger.catalog(queue.tenantId), queue);
  const open = letter.actions?.filter(({ status }) => status !== "done") ?? [];
  const peeking = triggers.flatMap(({ trigger }) => (trigger.settings.processing === "peek" ? trigger.id : []));
  if (queue.deleted) return originDeleted(queue.name);
  if (peeking.length === 0 || open.some(({ trigger }) => !peeking.includes(trigger))) {
    return {
      code: "conflict",
      message: `The peek trigger that failed no longer watches "${queue.name}". Enable it first.`,
    };
  }
  const { group, firstSeq, actions } = letter;
  const data = { firstSeq, actions: reopenActions(actions), offered: open.length > 0 ? fingerprint : undefined };
  return enqueueShadow(ledger, queue, { ...delivery, group, data });
}

/** Only the subscription that failed gets it again. */
function restoreCopy(ledger: Ledger, delivery: Delivery, letter: DeadLetter): Delivery | Obstacle {
  const { queueId, group, actions, reason } = letter;
  const subscription = ledger.catalog(delivery.tenantId).byId("subscription", letter.subscription as number);
  if (!subscription || subscription.deleted)
    return { code: "not_found", message: "Its subscription has been deleted. Redrive it to a queue, or purge it." };
  const data = { actions: reopenActions(actions), undecided: reason === "ruleError" || letter.undecided };
  return enqueueCopy(ledger, ledger.queue({ ...delivery, queueId }), subscription.id, { ...delivery, group, data });
}

function isDiverted({ queueId, destination }: DeadLetter, route: Route, { target }: RedriveRights): boolean {
  return target !== undefined && (destination !== undefined || route.queue.id !== queueId);
}

function restoreMessage(
  ledger: Ledger,
  delivery: Delivery,
  letter: DeadLetter,
  rights: RedriveRights,
): Delivery | Obstacle {
  const { group, firstSeq, actions, destination, copying, topicString } = letter;
  const origin = ledger.queue({ ...delivery, queueId: letter.queueId });
  const address = rights.target ?? (destination ? formatAddress(destination) : origin.name);
  const route = routeTo(ledger, origin.tenantId, origin.manager, address);
  if (route.kind === "noRoute") return address === origin.name && origin.deleted ? originDeleted(origin.name) : route;
  if (!covers(rights, { queueId: route.queue.id, destination: route.destination })) return FORBIDDEN;
  if (letter.subscription !== undefined && route.queue.id === origin.id) return restoreCopy(ledger, delivery, letter);
  const progress =
    route.queue.id === origin.id ? { firstSeq, actions: reopenActions(actions), copying, topicString } : {};
  // Its sender asked what becomes of it in the queue that it was sent to, and in no other.
  const acknowledge = isDiverted(letter, route, rights) ? undefined : letter.acknowledge;
  const data = { ...progress, reportTo: delivery.data.reportTo, acknowledge };
  return sendAlong(ledger, route, { ...delivery, group, data });
}

function leavesOrigin(ledger: Ledger, delivery: Delivery, letter: DeadLetter, { target }: RedriveRights): boolean {
  if (target === undefined) return false;
  const route = resolveName(ledger.catalog(delivery.tenantId), ledger.queue(delivery).manager, target);
  return route.kind === "noRoute" || route.queue.id !== letter.queueId;
}

function recordMove(ledger: Ledger, left: Delivery, placed: Delivery, { by }: RedriveRights): void {
  endStay(ledger, left, { type: "redriven", by, to: placed.queueId });
  ledger.record(placed, { type: "arrived", cause: "redrive", from: left.queueId });
}

/** Moves one dead letter back. Its hops, its budget of copies and its backout count start afresh. */
export function redriveDelivery(ledger: Ledger, seen: Delivery, rights: RedriveRights): Obstacle | undefined {
  const { message: delivery } = rowsAt(ledger, seen);
  const letter = delivery?.data.deadLetter;
  if (!delivery || !letter) return NOT_A_DEAD_LETTER;
  if (!mayRedrive(rights, letter)) return FORBIDDEN;
  if (delivery.state === "leased") return { code: "conflict", message: "A reader has the dead letter." };
  const placed =
    letter.shadow && !leavesOrigin(ledger, delivery, letter, rights)
      ? restoreShadow(ledger, delivery, letter)
      : restoreMessage(ledger, delivery, letter, rights);
  if ("code" in placed) return placed;
  recordMove(ledger, delivery, placed, rights);
}

/** The same for a message that was sent to the queue, and so has nowhere to go but a target. */
export function moveDelivery(ledger: Ledger, seen: Delivery, rights: RedriveRights): Obstacle | undefined {
  const { message: delivery } = rowsAt(ledger, seen);
  if (!delivery) return GONE;
  if (rights.target === undefined) return NO_ORIGIN;
  // What waits for a command holds its place in this queue, where the command's end will look for it.
  if (delivery.state === "leased" || delivery.state === "awaitingCommand" || delivery.data.awaitedBy)
    return { code: "conflict", message: "A reader or a program has the message." };
  const route = routeTo(ledger, delivery.tenantId, ledger.queue(delivery).manager, rights.target);
  if (route.kind === "noRoute") return route;
  const placed = sendAlong(ledger, route, { ...delivery, data: { reportTo: delivery.data.reportTo } });
  recordMove(ledger, delivery, placed, rights);
}

/** Gives what became of each, in their order. */
async function redriveAll(caller: Caller, letters: Delivery[], target?: string): Promise<(Obstacle | undefined)[]> {
  const { catalog, scope } = caller;
  const managers = new Set(letters.flatMap(({ queueId }) => catalog.byId("queue", queueId)?.manager ?? []));
  if (target) for (const manager of managers) requireSend(catalog, scope, manager, target);
  const rights = rightsOf(caller, target);
  const results: (Obstacle | undefined)[] = [];
  while (results.length < letters.length) {
    const part = letters.slice(results.length, results.length + LETTERS_IN_COMMIT);
    const done = await caller.services.committer.commit({
      tenantId: scope.tenantId,
      queueId: part[0]?.queueId ?? 0,
      weight: part.length,
      apply: (ledger) => part.map((letter) => redriveDelivery(ledger, letter, rights)),
    });
    results.push(...done);
  }
  const redriven = letters.filter((_, index) => !results[index]).map(({ messageId }) => publicId(messageId));
  await recordDone(caller, "message.redriven", [...new Set(redriven)]);
  return results;
}

/** A message has a dead letter for each queue and each subscription where it failed. Gives how many went back, and refuses if none did. */
export async function redriveMessage(caller: Caller, ref: MessageRef & { target?: string }): Promise<number> {
  const results = await redriveAll(caller, (await locate(caller, ref, true)).filter(isLetter), ref.target);
  const redriven = results.filter((obstacle) => !obstacle).length;
  if (redriven === 0) throw refuseRoute(results[0] ?? NOT_A_DEAD_LETTER);
  return redriven;
}

export async function redriveMessages(
  caller: Caller,
  { ids, target, subscription }: { ids: string[]; target?: string; subscription?: string },
): Promise<{ redriven: number; refused: (Obstacle & { id: string })[] }> {
  const unique = [...new Set(ids)];
  const subscriptions = await requireSubscription(caller, subscription);
  const deliveries = await deliveriesToChange(caller, unique, { subscriptions, lettersOnly: true });
  const letters = deliveries.filter((it) => isLetter(it) && mayOnQueue(caller, "receive", it.queueId));
  const results = await redriveAll(caller, letters, target);
  const known = new Set(letters.map(({ messageId }) => messageId));
  const failed = letters.flatMap(({ messageId }, index) =>
    results[index] ? { ...results[index], id: messageId } : [],
  );
  const forbidden = await outOfReach(
    caller,
    deliveries.filter((it) => isLetter(it) && !known.has(it.messageId)),
  );
  const others = unique
    .filter((id) => !known.has(id))
    .map((id) => {
      const { code, message } = forbidden.get(id) ?? NOT_A_DEAD_LETTER;
      return { id, code, message };
    });
  return { redriven: letters.length - failed.length, refused: [...failed, ...others] };
}

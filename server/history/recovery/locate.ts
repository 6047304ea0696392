import type { Caller } from "../../engine/caller.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { invalidField, Refusal } from "../../platform/errors.ts";
import { formatCount } from "../causes/wording.ts";
import { mayOnQueue, noSuchMessage } from "../search/find-messages.ts";
import { findSubscriptions, idsOf } from "../search/find-subscriptions.ts";
import { type Choice, deliveriesOf, sightingsOf } from "../search/sighting.ts";

export interface MessageRef {
  id: string;
  /** Needed only where the message waits in several queues. */
  queue?: string;
  manager: string;
  /** Of a published message: only this subscription's copy, or its dead letter. */
  subscription?: string;
}

/** One request takes no more deliveries than this. A job takes any number. */
const MOST_AT_ONCE = 10_000;

/** Refuses if there are too many for one request. */
export async function deliveriesToChange(
  { services, scope }: Caller,
  ids: string[],
  choice: Omit<Choice, "most">,
): Promise<Delivery[]> {
  const all = await deliveriesOf(services.pool, scope.tenantId, ids, { ...choice, most: MOST_AT_ONCE + 1 });
  if (all.length <= MOST_AT_ONCE) return all;
  const instead = choice.lettersOnly ? ", or redrive their queue by cause" : "";
  throw whichCopy(`more than ${formatCount(MOST_AT_ONCE)} copies wait, so name one subscription${instead}`);
}

export function whichCopy(why: string): Refusal {
  return invalidField("subscription", why);
}

/**
 * The ids of the subscriptions of that name. One on a topic that the caller may not use is refused as if it did not
 * exist.
 */
export async function requireSubscription(
  caller: Caller,
  subscription: string | undefined,
): Promise<number[] | undefined> {
  const ids = idsOf(await findSubscriptions(caller, { subscription }, "receive"));
  if (ids?.length === 0)
    throw new Refusal("not_found", `There is no subscription "${subscription}".`, { field: "subscription" });
  return ids;
}

/** Those of the messages that are or were in a queue where the caller may peek or receive. */
async function knownTo(caller: Caller, ids: string[]): Promise<Set<string>> {
  const sightings = await sightingsOf(caller.services.pool, caller.scope.tenantId, ids);
  const seen = [...sightings.values()]
    .flat()
    .filter(({ queueId }) => mayOnQueue(caller, "peek", queueId) || mayOnQueue(caller, "receive", queueId));
  return new Set(seen.map(({ messageId }) => messageId));
}

/**
 * For each message, the refusal to give a caller who may not receive from its queue. It names no message or queue that
 * they cannot see.
 */
export async function outOfReach(caller: Caller, deliveries: Delivery[]): Promise<Map<string, Refusal>> {
  if (deliveries.length === 0) return new Map();
  const known = await knownTo(
    caller,
    deliveries.map(({ messageId }) => messageId),
  );
  const refusalFor = ({ queueId, data }: Delivery): Refusal => {
    if (mayOnQueue(caller, "peek", queueId))
      return caller.scope.refusal("receive", caller.catalog.byId("queue", queueId));
    const queue = data.deadLetter ? "the queue that holds the dead letter" : "the queue where the message now waits";
    return new Refusal("forbidden", `This needs the "receive" permission on ${queue}.`);
  };
  return new Map(deliveries.filter((it) => known.has(it.messageId)).map((it) => [it.messageId, refusalFor(it)]));
}

/**
 * One delivery for each place where the message waits and the caller may receive. Refuses if there is none, or if the
 * only wanted ones are out of the caller's reach.
 */
export async function locate(
  caller: Caller,
  { id, queue: name, manager, subscription }: MessageRef,
  lettersOnly = false,
): Promise<Delivery[]> {
  const { services, catalog, scope } = caller;
  const named = name ? openQueue(catalog, scope, { name, manager }, "receive").queue : undefined;
  await awaitArrivals(services, scope.tenantId);
  const subscriptions = await requireSubscription(caller, subscription);
  const wanted = lettersOnly ? isLetter : () => true;
  let all = await deliveriesToChange(caller, [id], { subscriptions, lettersOnly });
  // Look for any delivery, so that the refusal can say that the message waits but is no dead letter.
  if (all.length === 0 && lettersOnly)
    all = await deliveriesOf(services.pool, scope.tenantId, [id], { subscriptions, most: 1 });
  const inReach = all.filter(({ queueId }) => (named ? queueId === named.id : mayOnQueue(caller, "receive", queueId)));
  const forbidden = !named && !inReach.some(wanted) && (await outOfReach(caller, all.filter(wanted))).get(id);
  if (forbidden) throw forbidden;
  if (inReach.length > 0) return [...new Map(inReach.map((it) => [`${it.queueId} ${it.seq}`, it])).values()];
  throw (await knownTo(caller, [id])).has(id) ? noLongerWaits() : noSuchMessage(id);
}

export function isLetter({ data }: Delivery): boolean {
  return data.deadLetter !== undefined && !data.shadow;
}

export function noLongerWaits(): Refusal {
  return new Refusal("conflict", "The message no longer waits there. Its timeline says where it went.");
}

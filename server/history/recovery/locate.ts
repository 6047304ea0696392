import type { Caller } from "../../engine/caller.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { Refusal } from "../../platform/errors.ts";
import { mayOnQueue, noSuchMessage } from "../search/find-messages.ts";
import { deliveriesOf, sightingsOf } from "../search/sighting.ts";

export interface MessageRef {
  id: string;
  /** Needed only where the message waits in several queues. */
  queue?: string;
  manager: string;
}

/** Those of the messages that are or were in a queue where the caller may peek or receive. */
async function knownTo(caller: Caller, ids: string[]): Promise<Set<string>> {
  const sightings = await sightingsOf(caller.services.pool, caller.scope.tenantId, ids);
  const seen = [...sightings.values()]
    .flat()
    .filter(({ queueId }) => mayOnQueue(caller, "peek", queueId) || mayOnQueue(caller, "receive", queueId));
  return new Set(seen.map(({ messageId }) => messageId));
}

/** By message, the refusal for deliveries that the caller may not receive. It tells of no message or queue that they cannot see. */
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
 * only `wanted` ones are out of the caller's reach.
 */
export async function locate(
  caller: Caller,
  { id, queue: name, manager }: MessageRef,
  wanted: (delivery: Delivery) => boolean = () => true,
): Promise<Delivery[]> {
  const { services, catalog, scope } = caller;
  const named = name ? openQueue(catalog, scope, { name, manager }, "receive").queue : undefined;
  await awaitArrivals(services, scope.tenantId);
  const all = await deliveriesOf(services.pool, scope.tenantId, [id]);
  const inReach = all.filter(({ queueId }) => (named ? queueId === named.id : mayOnQueue(caller, "receive", queueId)));
  const forbidden = !named && !inReach.some(wanted) && (await outOfReach(caller, all.filter(wanted))).get(id);
  if (forbidden) throw forbidden;
  if (inReach.length > 0) return [...new Map(inReach.map((it) => [`${it.queueId} ${it.seq}`, it])).values()];
  throw (await knownTo(caller, [id])).has(id) ? noLongerWaits() : noSuchMessage(id);
}

export function noLongerWaits(): Refusal {
  return new Refusal("conflict", "The message no longer waits there. Its timeline says where it went.");
}

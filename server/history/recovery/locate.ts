import type { Caller } from "../../engine/caller.ts";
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

/** One delivery for each place where the message waits and the caller may receive. Refuses if there is none. */
export async function locate(caller: Caller, { id, queue: name, manager }: MessageRef): Promise<Delivery[]> {
  const { services, catalog, scope } = caller;
  const named = name ? openQueue(catalog, scope, { name, manager }, "receive").queue : undefined;
  const all = await deliveriesOf(services.pool, scope.tenantId, [id]);
  const inReach = all.filter(({ queueId }) => (named ? queueId === named.id : mayOnQueue(caller, "receive", queueId)));
  if (inReach.length > 0) return [...new Map(inReach.map((it) => [`${it.queueId} ${it.seq}`, it])).values()];

  const seen = ((await sightingsOf(services.pool, scope.tenantId, [id])).get(id) ?? []).filter(
    ({ queueId }) => mayOnQueue(caller, "peek", queueId) || mayOnQueue(caller, "receive", queueId),
  );
  const [first] = seen;
  if (!first) throw noSuchMessage(id);
  if (first.delivery && !named) throw scope.refusal("receive", catalog.byId("queue", first.queueId));
  throw noLongerWaits();
}

export function noLongerWaits(): Refusal {
  return new Refusal("conflict", "The message no longer waits there. Its timeline says where it went.");
}

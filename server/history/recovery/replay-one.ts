import type { Caller } from "../../engine/caller.ts";
import { loadMessages } from "../../engine/messages/load-messages.ts";
import { publicId, sizeOf } from "../../engine/messages/message.ts";
import { refuseRoute } from "../../engine/messages/put-messages.ts";
import { recordDone } from "../../identity/tenants/audit.ts";
import { Refusal } from "../../platform/errors.ts";
import { sightingsOf } from "../search/sighting.ts";
import { openReplay, replayMessage } from "./replay.ts";

/** Puts a message that has left a queue on it again, or on `target`, as a new message. */
export async function replayOne(
  caller: Caller,
  { id, queue: name, manager, target }: { id: string; queue: string; manager: string; target?: string },
): Promise<void> {
  const { services, scope } = caller;
  const { tenantId } = scope;
  const { queue, destination } = openReplay(caller, { name, manager, target });
  const queueId = queue.id;
  const sightings = (await sightingsOf(services.pool, tenantId, [id])).get(id)?.filter((it) => it.queueId === queueId);
  const [message] = sightings?.length ? await loadMessages(services.enginePool, [{ tenantId, messageId: id }]) : [];
  if (!message) throw new Refusal("not_found", `The queue "${name}" has no record of a message ${publicId(id)}.`);
  if (sightings?.some(({ delivery }) => delivery && delivery.data.subscription === undefined))
    throw new Refusal("conflict", `The message still waits on "${name}", so a replay would double it.`);
  if (sightings?.some(({ relabelled }) => relabelled))
    throw new Refusal(
      "conflict",
      "An alias published a new message in its place. Replay that one, which its timeline names.",
    );
  services.allowance.spend(tenantId, 1, sizeOf(message));
  await services.committer.commit({
    tenantId,
    queueId,
    bytes: message.body.length,
    apply(ledger) {
      const obstacle = replayMessage(ledger, { tenantId, queueId }, message, {
        by: scope.actor.name,
        target,
        destination,
      });
      if (obstacle) throw refuseRoute(obstacle);
    },
  });
  await recordDone(caller, "message.replayed", [publicId(id)]);
}

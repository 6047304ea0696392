import type { Caller } from "../../engine/caller.ts";
import { deadLetter, isDeadLetterQueue } from "../../engine/messages/dead-letter.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { rowsAt } from "../../engine/messages/sides.ts";
import { invalidField, Refusal } from "../../platform/errors.ts";
import { locate, type MessageRef, noLongerWaits, whichCopy } from "./locate.ts";

/** The delivery to skip. One in a dead-letter queue is chosen only if the message waits nowhere else. */
function choosePlace({ catalog }: Caller, places: Delivery[]): Delivery {
  const live = places.filter(({ queueId }) => {
    const queue = catalog.byId("queue", queueId);
    return queue && !isDeadLetterQueue(catalog, queue);
  });
  const choices = live.length > 0 ? live : places;
  const names = new Set(choices.map(({ queueId }) => `"${catalog.byId("queue", queueId)?.name}"`));
  if (names.size > 1) {
    throw invalidField("queue", `the message waits in ${[...names].join(" and ")}, so say in which to skip it`);
  }
  if (new Set(choices.map(({ data }) => data.subscription)).size > 1)
    throw whichCopy("copies of the message wait for several subscriptions, so say whose to skip");
  return choices[0] as Delivery;
}

/** Gives up on a message so that those behind it can go. It is dead-lettered, and so can be redriven. */
export async function skipMessage(caller: Caller, ref: MessageRef): Promise<void> {
  const place = choosePlace(caller, await locate(caller, ref));
  const by = caller.scope.actor.name;
  await caller.services.committer.commit({
    tenantId: place.tenantId,
    queueId: place.queueId,
    apply(ledger) {
      const { message, shadow } = rowsAt(ledger, place);
      // While a peek trigger is still at work, it is that which is skipped, and the message stays for its readers.
      const skipped = shadow ?? message;
      if (!skipped) throw noLongerWaits();
      if (skipped.state === "stuck") throw new Refusal("conflict", "The message is already set aside.");
      if (skipped.data.transfer !== undefined)
        throw new Refusal("conflict", "Its channel has sent it, so it may have arrived. Let the channel confirm it.");
      ledger.record(skipped, { type: "skipped", by });
      deadLetter(ledger, skipped, "skipped", `${by} skipped it.`);
    },
  });
}

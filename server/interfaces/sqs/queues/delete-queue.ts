import { changeSettings } from "../../../catalog/change-settings.ts";
import { SYSTEM_QUEUES } from "../../../catalog/names.ts";
import { ROLES } from "../../../catalog/references.ts";
import type { ManagerRef } from "../../../catalog/refs.ts";
import { deleteQueue as removeFrom } from "../../../engine/queues/define-queue.ts";
import { StillHolds } from "../../../engine/queues/follow-settings.ts";
import { discardAndSave } from "../../configuration/discard-messages.ts";
import { describeUsage, usageOf } from "../../deletion/delete-object.ts";
import { usersOf } from "../../deletion/users.ts";
import { SqsError } from "../sqs-error.ts";
import { namedQueue, type Queue, type QueueCall } from "./find-queue.ts";

/** Dead letters arrive although puts are inhibited, so a queue can need more than one purge. */
const MOST_PURGES = 3;

/**
 * Why SQS may not delete the queue. As in SQS, a dead-letter queue may be deleted, and its sources then use the
 * manager's. A queue that rules, sources or subscriptions feed may not: SQS clients know nothing of those, and have no
 * way to force a deletion.
 */
function whyItStays(call: QueueCall, queue: Queue): string | undefined {
  const { name, settings } = queue;
  if (SYSTEM_QUEUES.includes(name)) return "it is a system queue";
  if (settings.type !== "local" && settings.type !== "alias") return `it is of the type "${settings.type}"`;
  const users = usersOf(call.catalog, "queue", queue).filter(({ how }) => how !== ROLES.backsOut);
  return describeUsage(usageOf(call, users, 0));
}

/** Deletes the queue with its messages. */
export async function deleteQueue(call: QueueCall, ref: ManagerRef): Promise<undefined> {
  const deletable = (): Queue => {
    const queue = namedQueue(call, ref, "manage");
    const reason = whyItStays(call, queue);
    if (!reason) return queue;
    throw new SqsError("UnsupportedOperation", `"${ref.name}" cannot be deleted through SQS: ${reason}.`, "in_use");
  };
  const save = (): Promise<void> =>
    changeSettings(call.services, call.scope, (draft) => removeFrom(draft, deletable()));
  // The first try purges nothing. It deletes an empty queue, and shows any other obstacle before a message is lost.
  for (let purges = 0; ; purges++) {
    const { id } = deletable();
    try {
      await (purges === 0 ? save() : discardAndSave(call, [id], undefined, save));
      return;
    } catch (error) {
      if (!(error instanceof StillHolds) || purges === MOST_PURGES) throw error;
    }
  }
}

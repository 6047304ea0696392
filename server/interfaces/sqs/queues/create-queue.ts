import { changeSettings } from "../../../catalog/change-settings.ts";
import { MAIN_MANAGER } from "../../../catalog/names.ts";
import { QueueSettings } from "../../../catalog/settings/queue.ts";
import { isFifoName } from "../../../catalog/settings/sqs.ts";
import { defineQueue } from "../../../engine/queues/define-queue.ts";
import { SqsError } from "../sqs-error.ts";
import { type Attributes, showSettings, sqsOf, withAttributes } from "./attributes.ts";
import { findQueue, maySee, type Queue, type QueueCall } from "./find-queue.ts";
import { NO_REDRIVE_POLICY } from "./redrive-policies.ts";
import { withTags } from "./tags.ts";

const DEFAULT_RETENTION_SECONDS = 4 * 86_400;
const LONGEST_NAME = 80;

export interface Wanted {
  name: string;
  attributes: Attributes;
  tags: Record<string, string>;
}

/** A queue that was not made through SQS may have a name that SQS would refuse, so an existing name is allowed. */
function checkName({ name, attributes }: Wanted, exists: boolean): void {
  const fifo = attributes.FifoQueue?.toLowerCase() === "true";
  const allowed = exists || (name.length <= LONGEST_NAME && /^[\w-]+(\.fifo)?$/.test(name));
  if (allowed && fifo === isFifoName(name)) return;
  const message = fifo
    ? "The name of a FIFO queue can only include alphanumeric characters, hyphens, or underscores, must end with .fifo suffix and be 1 to 80 in length."
    : "Can only include alphanumeric characters, hyphens, or underscores. 1 to 80 in length";
  throw new SqsError("InvalidParameterValue", message);
}

function nameExists(difference: string): SqsError {
  return new SqsError("QueueNameExists", `A queue already exists with the same name and ${difference}`, "conflict");
}

/** Only what is given is compared, and by its meaning: a count may be a string, and a policy spaced in any way. */
function refuseDifferent(call: QueueCall, queue: Queue, { attributes, tags }: Wanted): void {
  const { name, settings } = queue;
  if (settings.type !== "local") throw nameExists(`the type "${settings.type}", which SQS does not have`);
  const has = showSettings(call, queue);
  const wants = showSettings(call, { name, settings: withAttributes(call, queue, attributes) });
  const different = Object.keys(attributes).find((attribute) => has.get(attribute) !== wants.get(attribute));
  if (different) throw nameExists(`a different value for attribute ${different}`);
  if (Object.entries(tags).some(([key, value]) => sqsOf(settings).tags[key] !== value))
    throw nameExists("different tags");
}

function newSettings(call: QueueCall, { name, attributes, tags }: Wanted): QueueSettings {
  const settings = QueueSettings.parse({
    ...NO_REDRIVE_POLICY,
    order: isFifoName(name) ? "fifo" : "priority",
    sqs: { messageRetentionSeconds: DEFAULT_RETENTION_SECONDS },
  });
  return withTags(name, withAttributes(call, { name, settings }, attributes), tags);
}

/** Asking for a queue that exists changes nothing, so it takes no lock and needs no `manage`. */
export async function createQueue(call: QueueCall, wanted: Wanted): Promise<void> {
  const { services, scope, catalog } = call;
  const ref = { name: wanted.name, manager: MAIN_MANAGER };
  const isThere = (): boolean => {
    const exists = maySee(scope, ref) && catalog.find("queue", ref.name, ref.manager) !== undefined;
    checkName(wanted, exists);
    if (exists) refuseDifferent(call, findQueue(call, ref), wanted);
    return exists;
  };
  if (isThere()) return;
  scope.require("manage", ref);
  await changeSettings(services, scope, (draft) => {
    // Another of the program's workers may have made it while this one waited for the lock.
    if (!isThere()) defineQueue(draft, { ...newSettings(call, wanted), ...ref });
  });
}

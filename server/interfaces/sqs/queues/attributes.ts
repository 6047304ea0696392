import type { QueueSettings } from "../../../catalog/settings/queue.ts";
import { DEFAULT_SQS_SETTINGS, isFifoName, SqsSettings } from "../../../catalog/settings/sqs.ts";
import { invalidInput } from "../../../platform/errors.ts";
import { SqsError } from "../sqs-error.ts";
import { wholeNumberIn } from "../whole-number.ts";
import type { QueueCall } from "./find-queue.ts";
import { readAllowPolicy, readRedrivePolicy, showAllowPolicy, showRedrivePolicy } from "./redrive-policies.ts";
import { invalidAttributeValue, noPolicies, unknownAttribute } from "./refusals.ts";

export type Attributes = Record<string, string>;

interface Subject {
  name: string;
  settings: QueueSettings;
}

/** An attribute that can be set. */
interface Attribute {
  /** Undefined if the queue has none. */
  show(call: QueueCall, settings: QueueSettings): string | undefined;
  /** The queue's settings with this value. */
  set(call: QueueCall, queue: Subject, text: string, attribute: string): QueueSettings;
  fifoOnly?: true;
}

export function sqsOf({ sqs }: QueueSettings): SqsSettings {
  return sqs ?? DEFAULT_SQS_SETTINGS;
}

export function withSqs(settings: QueueSettings, changes: Partial<SqsSettings>): QueueSettings {
  return { ...settings, sqs: { ...sqsOf(settings), ...changes } };
}

const asBoolean = (text: string): unknown => (/^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text);

/** An attribute that is stored as one of the queue's SQS settings, and has that setting's limits. */
function setting(key: keyof SqsSettings, read: (text: string) => unknown): Attribute {
  return {
    show: (_, settings) => sqsOf(settings)[key]?.toString(),
    set(_, { settings }, text, attribute) {
      const { error, data } = SqsSettings.shape[key].safeParse(read(text));
      if (error) throw invalidAttributeValue(attribute, `It ${invalidInput(error).message}.`);
      return withSqs(settings, { [key]: data });
    },
  };
}

/** An attribute that cannot be changed. Tools send these with values that change nothing, and those in `taken` pass. */
function fixed(refusal: () => SqsError, taken: string[], shown?: string): Attribute {
  return {
    show: () => shown,
    set(_, { settings }, text) {
      if (!taken.includes(text.toLowerCase())) throw refusal();
      return settings;
    },
  };
}

function noEncryption(): SqsError {
  const message = "Signalbox has no server-side encryption, with KMS or without. Encrypt the database's storage.";
  return new SqsError("UnsupportedOperation", message);
}

const SETTABLE = new Map<string, Attribute>([
  ["VisibilityTimeout", setting("visibilityTimeoutSeconds", wholeNumberIn)],
  ["MaximumMessageSize", setting("maxMessageBytes", wholeNumberIn)],
  ["MessageRetentionPeriod", setting("messageRetentionSeconds", wholeNumberIn)],
  ["DelaySeconds", setting("delaySeconds", wholeNumberIn)],
  ["ReceiveMessageWaitTimeSeconds", setting("receiveWaitSeconds", wholeNumberIn)],
  ["ContentBasedDeduplication", { ...setting("contentBasedDeduplication", asBoolean), fifoOnly: true }],
  ["DeduplicationScope", { ...setting("deduplicationScope", String), fifoOnly: true }],
  ["FifoThroughputLimit", { ...setting("fifoThroughputLimit", String), fifoOnly: true }],
  [
    "FifoQueue",
    {
      ...fixed(() => invalidAttributeValue("FifoQueue", "Modifying queue type is not supported."), ["true"], "true"),
      fifoOnly: true,
    },
  ],
  [
    "RedrivePolicy",
    {
      show: showRedrivePolicy,
      set: (call, { name, settings }, text) => ({ ...settings, ...readRedrivePolicy(call, name, settings, text) }),
    },
  ],
  [
    "RedriveAllowPolicy",
    {
      show: (call, settings) => showAllowPolicy(call, sqsOf(settings)),
      set: (call, { settings }, text) => withSqs(settings, readAllowPolicy(call, text)),
    },
  ],
  ["Policy", fixed(noPolicies, [""])],
  ["KmsMasterKeyId", fixed(noEncryption, [""])],
  ["KmsDataKeyReusePeriodSeconds", fixed(noEncryption, ["", "300"])],
  ["SqsManagedSseEnabled", fixed(noEncryption, ["false"], "false")],
]);

/** Every attribute that can be set on this queue, with its value if it has one. */
export function showSettings(call: QueueCall, { name, settings }: Subject): Map<string, string | undefined> {
  const own = [...SETTABLE].filter(([, { fifoOnly }]) => !fifoOnly || isFifoName(name));
  return new Map(own.map(([attribute, { show }]) => [attribute, show(call, settings)]));
}

function settable(queue: string, name: string): Attribute {
  const attribute = SETTABLE.get(name);
  if (attribute && (!attribute.fifoOnly || isFifoName(queue))) return attribute;
  if (name !== "DeduplicationScope" && name !== "FifoThroughputLimit") throw unknownAttribute(name);
  throw new SqsError("InvalidAttributeName", `You can specify the ${name} only when FifoQueue is set to true.`);
}

/** The queue's settings with these attributes. */
export function withAttributes(call: QueueCall, queue: Subject, given: Attributes): QueueSettings {
  let { settings } = queue;
  for (const [name, text] of Object.entries(given))
    settings = settable(queue.name, name).set(call, { name: queue.name, settings }, text, name);
  const { fifoThroughputLimit, deduplicationScope } = sqsOf(settings);
  const concerned = "FifoThroughputLimit" in given || "DeduplicationScope" in given;
  if (concerned && fifoThroughputLimit === "perMessageGroupId" && deduplicationScope !== "messageGroup") {
    const reason = "To set FifoThroughputLimit to perMessageGroupId, the DeduplicationScope must be messageGroup.";
    throw invalidAttributeValue("FifoThroughputLimit", reason);
  }
  return settings;
}

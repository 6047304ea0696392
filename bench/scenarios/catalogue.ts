import { backlogDrain } from "./backlog-drain.ts";
import { batchPut } from "./batch-put.ts";
import { bodySizes } from "./body-sizes.ts";
import { channel } from "./channel.ts";
import { dashboard } from "./dashboard.ts";
import { deepQueue } from "./deep-queue.ts";
import { fairness } from "./fairness.ts";
import { features } from "./features.ts";
import { idleLatency } from "./idle-latency.ts";
import { idleQueues } from "./idle-queues.ts";
import { manyGroups } from "./many-groups.ts";
import { manyQueues } from "./many-queues.ts";
import { manyRules } from "./many-rules.ts";
import { programStart } from "./program-start.ts";
import { putToWebhook } from "./put-to-webhook.ts";
import { receiveAndAck } from "./receive-and-ack.ts";
import type { Scenario } from "./scenario.ts";
import { serialized } from "./serialized.ts";
import { tenMinutes } from "./ten-minutes.ts";
import { waitingReaders } from "./waiting-readers.ts";

/** Signalbox against its peers. */
export const comparisons: Record<string, Scenario> = {
  "put-to-webhook": putToWebhook,
  "idle-latency": idleLatency,
  "backlog-drain": backlogDrain,
  serialized,
  "receive-and-ack": receiveAndAck,
};

export const scenarios: Record<string, Scenario> = {
  ...comparisons,
  "batch-put": batchPut,
  "waiting-readers": waitingReaders,
  "many-queues": manyQueues,
  "many-groups": manyGroups,
  "many-rules": manyRules,
  "deep-queue": deepQueue,
  "body-sizes": bodySizes,
  channel,
  "program-start": programStart,
  "idle-queues": idleQueues,
  fairness,
  features,
  dashboard,
  "ten-minutes": tenMinutes,
};

/** Runs only when it is named. */
export const ON_REQUEST = "ten-minutes";

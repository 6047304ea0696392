import { backlogDrain } from "./backlog-drain.ts";
import { batchPut } from "./batch-put.ts";
import { batched } from "./batched.ts";
import { bodySizes } from "./body-sizes.ts";
import { channel } from "./channel.ts";
import { costlyNeighbour } from "./costly-neighbour.ts";
import { customers } from "./customers.ts";
import { dashboard } from "./dashboard.ts";
import { deepQueue } from "./deep-queue.ts";
import { disk } from "./disk.ts";
import { editOnBacklog } from "./edit-on-backlog.ts";
import { expiringOverload } from "./expiring-overload.ts";
import { fairness } from "./fairness.ts";
import { fanOut } from "./fan-out.ts";
import { features } from "./features.ts";
import { idleLatency } from "./idle-latency.ts";
import { idleQueues } from "./idle-queues.ts";
import { internet } from "./internet.ts";
import { otherCheckout, processes, slowCommits } from "./layouts.ts";
import { manyGroups } from "./many-groups.ts";
import { manyQueues } from "./many-queues.ts";
import { manyRules } from "./many-rules.ts";
import { openSnapshot } from "./open-snapshot.ts";
import { outbox } from "./outbox.ts";
import { programStart } from "./program-start.ts";
import { putToWebhook } from "./put-to-webhook.ts";
import { receiveAndAck } from "./receive-and-ack.ts";
import { refusedFlood } from "./refused-flood.ts";
import { restingQueues } from "./resting-queues.ts";
import type { Scenario } from "./scenario.ts";
import { dueSchedules, idleSchedules } from "./schedules.ts";
import { secondWorker } from "./second-worker.ts";
import { serialized } from "./serialized.ts";
import { slowEndpoint } from "./slow-endpoint.ts";
import { sqs } from "./sqs.ts";
import { tenMinutes } from "./ten-minutes.ts";
import { textSearch } from "./text-search.ts";
import { waitingReaders } from "./waiting-readers.ts";

/** Signalbox against its peers. */
export const comparisons: Record<string, Scenario> = {
  "put-to-webhook": putToWebhook,
  "idle-latency": idleLatency,
  "backlog-drain": backlogDrain,
  serialized,
  "receive-and-ack": receiveAndAck,
  "fan-out": (bench) => fanOut(bench, "copies"),
  "fan-out-calls": (bench) => fanOut(bench, "calls"),
  batched,
  // Last, since it leaves messages for the endpoints that are down.
  internet,
};

/** More processes, and loads that one must not let spread. `--scenario scaling` names them all. */
export const scaling: Record<string, Scenario> = {
  processes,
  "slow-commits": slowCommits,
  "other-checkout": otherCheckout,
  "second-worker": secondWorker,
  "edit-unmatched": (bench) => editOnBacklog(bench, "unmatched"),
  "edit-parked": (bench) => editOnBacklog(bench, "parked"),
  "costly-neighbour": costlyNeighbour,
  "expiring-overload": expiringOverload,
  "open-snapshot": openSnapshot,
};

export const scenarios: Record<string, Scenario> = {
  ...comparisons,
  "batch-put": batchPut,
  "slow-endpoint": slowEndpoint,
  sqs,
  outbox,
  "waiting-readers": waitingReaders,
  "many-queues": manyQueues,
  "resting-queues": restingQueues,
  "many-groups": manyGroups,
  "many-rules": manyRules,
  "deep-queue": deepQueue,
  "body-sizes": bodySizes,
  channel,
  "program-start": programStart,
  "idle-queues": idleQueues,
  "idle-schedules": idleSchedules,
  "due-schedules": dueSchedules,
  fairness,
  customers,
  "refused-flood": refusedFlood,
  features,
  dashboard,
  "text-search": textSearch,
  disk,
  "ten-minutes": tenMinutes,
  ...scaling,
};

/** These run only when they are named. */
export const ON_REQUEST = ["ten-minutes", ...Object.keys(scaling)];

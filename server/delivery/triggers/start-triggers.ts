import { TOPIC_WATCH } from "../../catalog/watch.ts";
import type { LaneWorker } from "../../engine/lanes/claim.ts";
import { Holdings } from "../../engine/lanes/holdings.ts";
import type { Lanes } from "../../engine/lanes/lanes.ts";
import { QueueLane } from "../../engine/lanes/queue-lane.ts";
import type { Sweep } from "../../engine/lanes/sweep.ts";
import { Batcher } from "../batches/batcher.ts";
import { mendedEndpointFollower } from "../endpoints/follow-mending.ts";
import { topicWorker } from "../topics/topic-worker.ts";
import { commandHooks } from "./await-commands.ts";
import { refuseForbiddenMoves } from "./define-trigger.ts";
import type { PassHost } from "./pass.ts";
import { triggerWorker } from "./run-pass.ts";
import { Turns } from "./turns.ts";
import { Unparker } from "./unparker.ts";

export function startTriggers(services: Omit<PassHost, "turns" | "batcher"> & { lanes: Lanes; sweep: Sweep }): void {
  const { lanes, committer, sweep, dispatcher } = services;
  committer.use(commandHooks);
  services.settingsFollowers.push(refuseForbiddenMoves, mendedEndpointFollower(services));
  if (services.config.role === "web") return;
  const host = { ...services, turns: new Turns(), batcher: new Batcher(services) };
  const holdings = new Holdings(services);
  const unparker = new Unparker(host);
  const [triggers, topics] = [triggerWorker(host), topicWorker({ ...host, unparker })];
  // A queue that is empty can become a topic while its lane runs.
  const worker: LaneWorker = {
    ...triggers,
    process: (work) => (work.watch === TOPIC_WATCH ? topics : triggers).process(work),
  };
  lanes.handle("queue", (lane) => new QueueLane(host, lane, worker, holdings).run());
  committer.observe((state) => unparker.note(state));
  sweep.onSweep((found) => unparker.sweep(found));
  dispatcher.onRoom((_tenantId, endpointId) => unparker.release(endpointId));
}

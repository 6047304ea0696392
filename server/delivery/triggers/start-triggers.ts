import type { Lanes } from "../../engine/lanes/lanes.ts";
import type { Sweep } from "../../engine/lanes/sweep.ts";
import { Holdings } from "./holdings.ts";
import { QueueLane } from "./queue-lane.ts";
import type { PassHost } from "./run-pass.ts";
import { Turns } from "./turns.ts";
import { Unparker } from "./unparker.ts";

export function startTriggers(services: Omit<PassHost, "turns"> & { lanes: Lanes; sweep: Sweep }): void {
  if (services.config.role === "web") return;
  const { lanes, committer, sweep, dispatcher } = services;
  const host = { ...services, turns: new Turns() };
  const holdings = new Holdings(services);
  lanes.handle("queue", (lane) => new QueueLane(host, lane, holdings).run());
  const unparker = new Unparker(host);
  committer.observe((state) => unparker.note(state));
  sweep.onSweep((found) => unparker.sweep(found));
  dispatcher.onRoom((_tenantId, endpointId) => unparker.release(endpointId));
}

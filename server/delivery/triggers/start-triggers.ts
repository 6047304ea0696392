import type { Services } from "../../interfaces/api/services.ts";
import { Holdings } from "./holdings.ts";
import { QueueLane } from "./queue-lane.ts";
import { Turns } from "./turns.ts";
import { Unparker } from "./unparker.ts";

export function startTriggers(services: Services): void {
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

import { threadId } from "node:worker_threads";
import { Refusal } from "../server/platform/errors.ts";
import { threadTask } from "../server/platform/threads.ts";

/** Holds its thread until the test writes to `gate`. */
export function waitAtGate(gate: Int32Array): number {
  Atomics.wait(gate, 0, 0);
  return threadId;
}

export function refuse(field: string): never {
  throw new Refusal("invalid_request", `${field}: is wrong`, { field });
}

export const waitAtGateTask = threadTask(import.meta.url, waitAtGate);
export const refuseTask = threadTask(import.meta.url, refuse);

import type { Ledger, StateKey } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { QueueState } from "./queue-state.ts";

export interface Slot<T> {
  get(state: QueueState): T | undefined;
  /** With `dueAt`, a commit uses the queue at that time, which runs the hooks. `undefined` clears the slot. */
  set(ledger: Ledger, key: StateKey, value: T | undefined, dueAt?: number): void;
}

/** The one way for a feature to keep a value of its own in a queue's state. Treat the value as immutable. */
export function slot<T>(name: string): Slot<T> {
  return {
    get: (state) => state.slots[name]?.value as T | undefined,
    set(ledger, key, value, dueAt) {
      const state = planOf(ledger).edit(key);
      const { [name]: _, ...others } = state.slots;
      state.slots = value === undefined ? others : { ...others, [name]: { value, dueAt: dueAt && Math.ceil(dueAt) } };
    },
  };
}

import type { QueueState } from "./queue-state.ts";

export interface Slot<T> {
  get(state: QueueState): T | undefined;
  /** With `dueAt`, the queue is tended at that time, which runs the hooks. `undefined` clears the slot. */
  set(state: QueueState, value: T | undefined, dueAt?: number): void;
}

/** A feature's own value in a queue's state. Treat it as immutable: a plan may be thrown away and made again. */
export function slot<T>(name: string): Slot<T> {
  return {
    get: (state) => state.slots[name]?.value as T | undefined,
    set(state, value, dueAt) {
      const { [name]: _, ...others } = state.slots;
      state.slots = value === undefined ? others : { ...others, [name]: { value, dueAt: dueAt && Math.ceil(dueAt) } };
    },
  };
}

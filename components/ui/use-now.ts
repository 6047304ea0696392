import { useSyncExternalStore } from "react";

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) {
    timer = setInterval(() => {
      for (const notify of listeners) notify();
    }, 1000);
  }
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

/** A value worked out from the time each second, on one shared timer. It renders again only when the value changes. */
export function useNow<Value extends string | number>(derive: (now: number) => Value): Value {
  const read = (): Value => derive(Math.floor(Date.now() / 1000) * 1000);
  return useSyncExternalStore(subscribe, read, read);
}

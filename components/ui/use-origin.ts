import { useSyncExternalStore } from "react";

const neverChanges = (): (() => void) => () => {};

/** The address at which this browser reaches Signalbox. Empty while rendering on the server. */
export function useOrigin(): string {
  return useSyncExternalStore(
    neverChanges,
    () => location.origin,
    () => "",
  );
}

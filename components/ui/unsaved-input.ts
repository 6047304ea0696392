import { createContext, use, useCallback, useEffect } from "react";

type Count = (change: 1 | -1) => void;

let unsavedOnPage = 0;

/** Counts a form with unsaved input in (1) or out (-1) of the tab or dialog around it, and so of the page. */
export const CountUnsaved = createContext<Count>((change) => {
  unsavedOnPage += change;
});

/** While `unsaved` holds, closing the dialog around this component, or leaving its page, is asked about first. */
export function useUnsavedInput(unsaved: boolean): void {
  const count = use(CountUnsaved);
  useEffect(() => {
    if (!unsaved) return;
    count(1);
    return () => count(-1);
  }, [unsaved, count]);
}

/** The value of `CountUnsaved` for a part of the page, which tells `countWithin` and then what is around the part. */
export function useCountUnsaved(countWithin: Count): Count {
  const countOutside = use(CountUnsaved);
  return useCallback(
    (change) => {
      countWithin(change);
      countOutside(change);
    },
    [countWithin, countOutside],
  );
}

export function pageHasUnsavedInput(): boolean {
  return unsavedOnPage > 0;
}

/** For a page that is about to be unloaded with the person's consent, so that they are not asked twice. */
export function discardUnsavedInput(): void {
  unsavedOnPage = 0;
}

/** Asks, if there is something to lose. It is the browser's own prompt, since Back cannot wait for any other. */
export function mayDiscard(unsaved = pageHasUnsavedInput()): boolean {
  return !unsaved || confirm("Discard your unsaved changes?");
}

import { createContext, use, useCallback, useEffect } from "react";

type Count = (change: 1 | -1) => void;

let unsavedOnPage = 0;

/** Tells the tab, dialog and page around a form that it has gained (1) or lost (-1) unsaved input. */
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

/** What a tab or dialog provides as `CountUnsaved`: it keeps its own count, and passes each change outwards. */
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

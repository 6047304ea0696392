import { useEffect } from "react";
import { mayDiscard, pageHasUnsavedInput } from "../ui/unsaved-input.ts";

/** A link that only changes the tab, the filter or the selected row leaves the page's forms as they are. */
function staysOnPage(url: URL): boolean {
  const managerOf = (search: string): string | null => new URLSearchParams(search).get("manager");
  return url.pathname === location.pathname && managerOf(url.search) === managerOf(location.search);
}

function beforeLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest<HTMLAnchorElement>("a[href]") : null;
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || link?.target || link?.download;
  // Going to another site unloads the document, and is asked about then.
  if (!link || opensElsewhere || link.origin !== location.origin) return;
  if (staysOnPage(new URL(link.href)) || mayDiscard()) return;
  event.preventDefault();
  event.stopPropagation();
}

function beforeBack(event: NavigateEvent): void {
  if (event.navigationType === "traverse" && event.cancelable && !mayDiscard()) event.preventDefault();
}

function beforeUnload(event: BeforeUnloadEvent): void {
  if (pageHasUnsavedInput()) event.preventDefault();
}

/** Asks before a link, Back, a reload or closing the tab loses unsaved input. */
export function useLeavePrompt(): void {
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener("click", beforeLink, { signal, capture: true });
    // Every current browser has the Navigation API. Before Firefox 147 and Safari 26.2, Back does not ask.
    window.navigation?.addEventListener("navigate", beforeBack, { signal });
    window.addEventListener("beforeunload", beforeUnload, { signal });
    return () => listening.abort();
  }, []);
}

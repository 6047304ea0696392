import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { livePages } from "../api/live.ts";
import type { BrowsedMessage } from "./message-states.ts";
import { isDeep, type SearchPage, type SearchPhase } from "./search-progress.ts";

export type SearchQuery = UseInfiniteQueryResult<InfiniteData<SearchPage, unknown>, unknown>;

type Cached = { state: { data?: { pages: SearchPage[] } } };

function isCheap({ state }: Cached): boolean {
  return !isDeep(state.data?.pages ?? []);
}

/** Infinite-query options for a search of messages. It is live like any list until it has gone deep. */
export const searchPages = {
  getNextPageParam: livePages.getNextPageParam,
  refetchInterval: (query: Cached): number | false => isCheap(query) && livePages.refetchInterval(query),
  refetchOnWindowFocus: isCheap,
  refetchOnReconnect: isCheap,
};

export function messageKey({ id, queue, manager, subscription, arrivedAt, endedAt }: BrowsedMessage): string {
  return `${id} on ${queue}@${manager}${subscription ? ` for ${subscription}` : ""}, ${endedAt ?? arrivedAt}`;
}

export interface OngoingSearch {
  pages: SearchPage[];
  messages: BrowsedMessage[];
  phase: SearchPhase;
  stop: () => void;
  /** After a stop, or for more than it has found. */
  goOn: () => void;
}

/** Reads page after page until it has `enough` messages, or the end. It begins afresh when `searchKey` changes. */
export function useOngoingSearch(query: SearchQuery, searchKey: string, enough: number): OngoingSearch {
  const fresh = { searchKey, wanted: enough, stopped: false };
  const [held, setHeld] = useState(fresh);
  if (held.searchKey !== searchKey) setHeld(fresh);
  const { data, error, hasNextPage, isFetching, fetchNextPage } = query;
  const pages = data?.pages ?? [];
  // A message that moves between two pages' reads is in both.
  const messages = [...new Map(pages.flatMap((page) => page.messages).map((it) => [messageKey(it), it])).values()];

  let phase: SearchPhase = "searching";
  if (data && !hasNextPage) phase = "finished";
  else if (held.stopped || (error && !isFetching)) phase = "stopped";
  else if (messages.length >= held.wanted) phase = "paused";

  // The effect depends on the count of pages, since a quick answer can come before any render has seen `isFetching`.
  const pagesRead = phase === "searching" && !isFetching ? pages.length : 0;
  useEffect(() => {
    if (pagesRead > 0) void fetchNextPage({ cancelRefetch: false });
  }, [pagesRead, fetchNextPage]);

  return {
    ...{ pages, messages, phase },
    stop: () => setHeld({ ...held, stopped: true }),
    goOn() {
      setHeld({ searchKey, wanted: messages.length + enough, stopped: false });
      void fetchNextPage({ cancelRefetch: false });
    },
  };
}

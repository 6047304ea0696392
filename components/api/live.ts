import { keepPreviousData } from "@tanstack/react-query";

const liveIntervalMs = 2000;

/** Query options for what changes while someone watches. Polling stops while the tab is hidden. */
export const live = { refetchInterval: liveIntervalMs };

/** Query options for charts and other rolled-up figures. */
export const liveSlowly = { refetchInterval: 15_000, placeholderData: keepPreviousData };

/** Infinite-query options for a cursor list. A refresh reads every loaded page, so a longer list refreshes less often. */
export const livePages = {
  getNextPageParam: <Cursor>(page: { nextCursor?: Cursor }): Cursor | undefined => page.nextCursor,
  placeholderData: keepPreviousData,
  refetchInterval: (query: { state: { data?: { pages: unknown[] } } }): number =>
    liveIntervalMs * (query.state.data?.pages.length ?? 1),
};

"use client";

import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { LoadMore } from "../ui/load-more.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";

interface CardPagesProps<Page> {
  query: UseInfiniteQueryResult<{ pages: Page[] }, unknown>;
  cards: (pages: Page[]) => ReactNode;
  children?: ReactNode;
}

/** A history as a column of cards, which grows a page at a time. */
export function CardPages<Page>({ query, cards, children }: CardPagesProps<Page>): ReactNode {
  return (
    <div className="flex max-w-4xl flex-col gap-4">
      <QueryBoundary query={query}>{({ pages }) => cards(pages)}</QueryBoundary>
      <LoadMore paging={query} className="self-center" />
      {children}
    </div>
  );
}

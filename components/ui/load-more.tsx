import type { ReactNode } from "react";
import { Button } from "./button.tsx";

/** What a list needs of the infinite query behind it. */
export interface Paging {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

/** The button for a list's next page, while there is one. */
export function LoadMore({ paging, className }: { paging: Paging; className?: string }): ReactNode {
  if (!paging.hasNextPage) return null;
  return (
    <Button size="sm" className={className} pending={paging.isFetchingNextPage} onClick={() => paging.fetchNextPage()}>
      Load more
    </Button>
  );
}

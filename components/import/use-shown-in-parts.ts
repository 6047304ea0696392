import { useState } from "react";
import type { Paging } from "../ui/load-more.tsx";

const ROWS_A_PART = 100;

interface Parts<Row> {
  rows: Row[];
  paging: Paging;
}

/** `DataTable` props for a long list that is already here. */
export function useShownInParts<Row>(all: Row[]): Parts<Row> {
  const [shown, setShown] = useState(ROWS_A_PART);
  const fetchNextPage = (): void => setShown(shown + ROWS_A_PART);
  return {
    rows: all.slice(0, shown),
    paging: { hasNextPage: all.length > shown, isFetchingNextPage: false, fetchNextPage },
  };
}

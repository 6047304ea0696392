import { useState } from "react";

const ROWS_A_PART = 100;

interface Parts<Row> {
  rows: Row[];
  paging: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => void };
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

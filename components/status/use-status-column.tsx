import { useQueries } from "@tanstack/react-query";
import { live } from "../api/live.ts";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import type { Column } from "../ui/data-table.tsx";
import { StatusBadge } from "./status-badge.tsx";

interface Named {
  name: string;
  manager?: string;
}

/** Gives a function that puts a Status column after a list's names. `filter` must be the list's own, so that their pages agree. */
export function useStatusColumn(
  filter: Inputs["monitoring"]["statuses"],
  list: { data?: { pages: { nextCursor: string | null }[] } },
): <Row extends Named>(columns: Column<Row>[]) => Column<Row>[] {
  const { monitoring } = useTRPC();
  const cursors = [null, ...(list.data?.pages.slice(0, -1).map(({ nextCursor }) => nextCursor) ?? [])];
  const options = { refetchInterval: live.refetchInterval * cursors.length };
  const pages = useQueries({
    queries: cursors.map((cursor) => monitoring.statuses.queryOptions({ ...filter, cursor }, options)),
  });
  const keyOf = ({ name, manager = "" }: Named): string => `${name}@${manager}`;
  const statuses = pages.flatMap(({ data, isError }) => (isError ? [] : (data?.statuses ?? [])));
  const statusOf = new Map(statuses.map((status) => [keyOf(status), status]));
  const column: Column<Named> = {
    header: "Status",
    className: "w-36",
    cell(row) {
      const status = statusOf.get(keyOf(row));
      return (
        status && (
          <span title={[status, ...status.also].map(({ summary }) => summary).join("\n")}>
            <StatusBadge {...status} />
            {status.also.length > 0 && <span className="ml-1 text-muted text-xs">+{status.also.length}</span>}
          </span>
        )
      );
    },
  };
  return (columns) => columns.toSpliced(1, 0, column);
}

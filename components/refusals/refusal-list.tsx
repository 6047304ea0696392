"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { type RefusalFilter, type RefusedRequest, senderOf } from "./refusal-data.ts";
import { RefusalDetails } from "./refusal-details.tsx";

const columns: Column<RefusedRequest>[] = [
  { header: "Cause", className: "w-full max-w-0!", cell: ({ cause }) => cause },
  {
    header: "Refused as",
    cell: ({ status, recovered }) =>
      recovered ? (
        <StateBadge tone="success">{recovered.messageId ? "Recovered" : "Verified"}</StateBadge>
      ) : (
        <StateBadge tone="warning">{status}</StateBadge>
      ),
  },
  { header: "From", hideBelow: "md", className: "max-w-40!", cell: senderOf },
  { header: "Queue or topic", hideBelow: "md", className: "max-w-32!", cell: ({ queue }) => queue },
  {
    header: "Body",
    hideBelow: "xl",
    className: "max-w-48!",
    cell: ({ bodyStart }) => <span className="font-mono text-muted text-xs">{bodyStart?.slice(0, 100)}</span>,
  },
  { header: "When", align: "right", cell: ({ at }) => <RelativeTime at={at} /> },
];

/** Read by itself, since a link can name one that is not among the rows, and a flood can move it off them. */
function Opened({ id }: { id: string }): ReactNode {
  const query = useQuery(useTRPC().refusals.list.queryOptions({ id }));
  return (
    <QueryBoundary query={query}>
      {({ refusals: [refused] }) =>
        refused ? (
          <RefusalDetails refused={refused} />
        ) : (
          <p className="text-muted">
            It is not kept: it is over 7 days old, was erased, or has made room for newer ones.
          </p>
        )
      }
    </QueryBoundary>
  );
}

export function RefusalList({
  filter,
  empty,
}: {
  filter: RefusalFilter & { text?: string };
  empty?: ReactNode;
}): ReactNode {
  const [{ id }, setUrl] = useUrlState({ id: "" });
  const query = useInfiniteQuery(useTRPC().refusals.list.infiniteQueryOptions(filter, livePages));
  return (
    <>
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Refused requests"
            columns={columns}
            rows={pages.flatMap((page) => page.refusals)}
            paging={query}
            rowKey={(row) => row.id}
            activeKey={id}
            onRowOpen={(row) => setUrl({ id: row.id })}
            empty={empty}
          />
        )}
      </QueryBoundary>
      <Sheet title="Refused request" open={id !== ""} onOpenChange={() => setUrl({ id: "" })}>
        {id && <Opened id={id} />}
      </Sheet>
    </>
  );
}

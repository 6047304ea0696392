"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Select } from "../ui/select.tsx";
import { DeliveryBadge, deliveryLooks } from "./badges.tsx";
import { DeliverySheet } from "./delivery-sheet.tsx";
import { explainFailure } from "./explain.ts";
import { type Delivery, type Endpoint, usePlace } from "./portal-data.ts";

const statuses = Object.keys(deliveryLooks) as Delivery["status"][];

function lastResult({ lastStatus: status, lastCause: cause }: Delivery): string {
  return status || cause ? explainFailure({ status, cause }).short : "—";
}

const columns: Column<Delivery>[] = [
  { header: "Event", cell: ({ eventType }) => <span className="font-mono text-xs">{eventType ?? "Event"}</span> },
  { header: "Status", cell: ({ status }) => <DeliveryBadge status={status} /> },
  { header: "Last response", hideBelow: "sm", className: "text-muted", cell: lastResult },
  { header: "Attempts", hideBelow: "md", align: "right", className: "text-muted", cell: ({ attempts }) => attempts },
  {
    header: "Created",
    align: "right",
    className: "text-muted",
    cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
  },
];

export function Deliveries({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { portal } = useTRPC();
  const { change, eventType, delivery, ...place } = usePlace();
  const status = statuses.find((it) => it === place.status);
  const filter = { endpointId: endpoint.id, status, eventType: eventType || undefined, limit: 25 };
  const query = useInfiniteQuery(portal.deliveries.infiniteQueryOptions(filter, livePages));
  const listed = useQuery(portal.eventTypes.queryOptions({})).data?.eventTypes ?? [];
  const rows = query.data?.pages.flatMap((page) => page.deliveries) ?? [];
  const types = new Set([...listed.map(({ name }) => name), ...rows.map((row) => row.eventType ?? ""), eventType]);
  types.delete("");
  const filtered = Boolean(status || eventType);
  const empty = filtered ? (
    <EmptyState
      icon={Inbox}
      title="No deliveries match"
      action={<Button onClick={() => change({ status: "", eventType: "" })}>Clear filters</Button>}
    >
      Try another status or event type.
    </EmptyState>
  ) : (
    <EmptyState icon={Inbox} title="No deliveries yet">
      Each event that is sent to this endpoint appears here, with your server's response. Test events are not listed.
    </EmptyState>
  );
  return (
    <>
      {(filtered || rows.length > 0) && (
        <div className="grid grid-cols-2 gap-2 sm:max-w-md">
          <Select
            aria-label="Status"
            value={status ?? ""}
            onChange={(status) => change({ status })}
            options={[
              { value: "", label: "Any status" },
              ...statuses.map((value) => ({ value, label: deliveryLooks[value].label })),
            ]}
          />
          <Select
            aria-label="Event type"
            value={eventType}
            onChange={(eventType) => change({ eventType })}
            options={[{ value: "", label: "Any event type" }, ...types]}
          />
        </div>
      )}
      <QueryBoundary query={query}>
        {() => (
          <DataTable
            label="Deliveries"
            columns={columns}
            rows={rows}
            rowKey={({ id }) => id}
            activeKey={delivery}
            onRowOpen={({ id }) => change({ delivery: id })}
            paging={query}
            empty={empty}
          />
        )}
      </QueryBoundary>
      {delivery && <DeliverySheet endpoint={endpoint} id={delivery} onClose={() => change({ delivery: "" })} />}
    </>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { refOf } from "../queues/queue-data.ts";
import { paths } from "../shell/paths.ts";
import { ButtonLink } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { Select } from "../ui/select.tsx";
import { DeliverySheet } from "./delivery-sheet.tsx";
import { type Delivery, DeliveryStatus, lastResult, looks, Standing } from "./delivery-status.tsx";
import { SendSince } from "./send-since.tsx";
import type { Subscription } from "./subscription-values.ts";

const statuses = (Object.keys(looks) as Delivery["status"][]).map((value) => ({ value, label: looks[value].label }));

const columns: Column<Delivery>[] = [
  {
    header: "Message",
    className: "sm:w-1/4 sm:max-w-0",
    cell: ({ id, label }) => <code className="text-xs">{label || id}</code>,
  },
  { header: "Status", cell: ({ status }) => <DeliveryStatus status={status} /> },
  {
    header: "Why",
    hideBelow: "md",
    className: "w-1/3 text-muted sm:max-w-0",
    cell: (it) => <Standing delivery={it} />,
  },
  { header: "Last result", hideBelow: "sm", className: "text-muted", cell: lastResult },
  { header: "Attempts", hideBelow: "xl", align: "right", cell: ({ attempts }) => attempts },
  { header: "Published", align: "right", cell: ({ publishedAt }) => <RelativeTime at={publishedAt} /> },
];

export function Deliveries({ subscription }: { subscription: Subscription }): ReactNode {
  const { topic, manager } = subscription;
  const [{ label, delivery, ...chosen }, setUrl] = useUrlState({ status: "", label: "", delivery: "" });
  const status = statuses.find(({ value }) => value === chosen.status)?.value;
  const filter = { ...refOf(subscription), status, label: label || undefined };
  const query = useInfiniteQuery(useTRPC().subscriptions.deliveries.infiniteQueryOptions(filter, livePages));
  const rows = query.data?.pages.flatMap(({ deliveries }) => deliveries) ?? [];
  const none = (
    <EmptyState
      icon={Inbox}
      title="No deliveries on record"
      action={<ButtonLink href={paths.topic(topic, { manager, send: "1" })}>Publish a message</ButtonLink>}
    >
      Each copy that it gets is listed here, for as long as its topic retains the message.
    </EmptyState>
  );
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <SearchInput mono label="Exact label" value={label} onChange={(label) => setUrl({ label })} />
        <Select
          aria-label="Status"
          className="mr-auto w-36 max-sm:w-full"
          options={[{ value: "", label: "Any status" }, ...statuses]}
          value={status ?? ""}
          onChange={(status) => setUrl({ status })}
        />
        <SendSince kind="recover" subscription={subscription} />
        <SendSince kind="sendMissed" subscription={subscription} />
      </div>
      {query.hasNextPage && rows.length === 0 && (
        <p className="text-muted">None of the newest deliveries fits. Load more to look further back.</p>
      )}
      <QueryBoundary query={query}>
        {() => (
          <DataTable
            label="Deliveries"
            columns={columns}
            rows={rows}
            paging={query}
            rowKey={({ id }) => id}
            activeKey={delivery}
            onRowOpen={({ id }) => setUrl({ delivery: id })}
            empty={status || label ? undefined : none}
          />
        )}
      </QueryBoundary>
      {delivery && <DeliverySheet subscription={subscription} id={delivery} onClose={() => setUrl({ delivery: "" })} />}
    </>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, Rss } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { CustomerPicker } from "../customers/customer-picker.tsx";
import { AddressLink } from "../managers/address-link.tsx";
import { NameLink } from "../messages/links.tsx";
import { ManagerFilter } from "../queues/name-pickers.tsx";
import { defaultManager, paths, withQuery } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { TopicPicker } from "../topics/topic-picker.tsx";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { qualifiedName } from "../ui/qualified-name.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { NewSubscription } from "./new-subscription.tsx";

type Row = Outputs["subscriptions"]["list"]["subscriptions"][number];

/** The topic or the customer whose page the list is on. */
type Owner = Partial<Record<"topic" | "manager" | "customer", string>>;

function columnsFor(of: Owner): Column<Row>[] {
  const linked = { hideBelow: "sm", className: "w-[15%] sm:max-w-0" } as const;
  const columns: (Column<Row> | false)[] = [
    { header: "Name", className: "sm:w-1/4 sm:max-w-0", cell: ({ name, manager }) => qualifiedName(name, manager) },
    !of.topic && {
      ...linked,
      header: "Topic",
      cell: ({ topic, manager }) => <NameLink kind="topic" name={topic} manager={manager} />,
    },
    !of.customer && {
      ...linked,
      header: "Customer",
      cell: ({ customer }) => <NameLink kind="customer" name={customer} />,
    },
    {
      header: "Goes to",
      hideBelow: "md",
      className: "w-1/4 text-muted sm:max-w-0",
      cell: (row) => (row.webhook ? <code className="text-xs">{row.webhook.url}</code> : <AddressLink {...row} />),
    },
    { header: "Backlog", align: "right", cell: ({ health }) => formatCount(health.backlog) },
  ];
  return columns.filter((column) => column !== false);
}

const shows = [
  { value: "", label: "All" },
  { value: "true", label: "Failing" },
];

function NewButton({ primary }: { primary?: boolean }): ReactNode {
  const [, setUrl] = useUrlState({ new: "" });
  return (
    <Button changes variant={primary ? "primary" : "secondary"} icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New subscription
    </Button>
  );
}

function NoneYet({ of: { topic, manager, customer } }: { of: Owner }): ReactNode {
  const path = withQuery("/v1/subscriptions/billing", { manager });
  const body = { topic, webhook: { url: "https://example.com/webhooks" } };
  return (
    <EmptyState
      icon={Rss}
      title="No subscriptions yet"
      action={<NewButton primary />}
      curl={topic ? { method: "PUT", path, body } : undefined}
    >
      A subscription gets a copy of each message on a topic that it wants, for a webhook or a queue.
      {customer && " The customer can also add its own, in its portal."}
    </EmptyState>
  );
}

/** Subscriptions, filtered and paged on the server. On a topic's or a customer's page, only its own. */
export function Subscriptions({ of = {} }: { of?: Owner }): ReactNode {
  const [chosen, setUrl] = useUrlState({ search: "", manager: "", topic: "", customer: "", failing: "", new: "" });
  const { search, manager, topic, customer, failing } = { ...chosen, ...of };
  const filter = {
    ...{ search, failing: failing !== "" },
    ...{ manager: manager || undefined, topic: topic || undefined, customer: customer || undefined },
  };
  const query = useInfiniteQuery(useTRPC().subscriptions.list.infiniteQueryOptions(filter, livePages));
  const withStatus = useStatusColumn({ kind: "subscription", ...filter }, query);
  const narrowed = Object.entries(filter).some(([key, value]) => value && !(key in of));
  const embedded = Boolean(of.topic ?? of.customer);
  const close = (): void => setUrl({ new: "" });
  const picker = (key: "manager" | "topic" | "customer") => ({
    className: "w-40! max-sm:grow",
    value: chosen[key],
    onChange: (value: string) => setUrl({ [key]: value }),
  });
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <SearchInput label="Filter by name" value={search} onChange={(search) => setUrl({ search })} />
        {!embedded && <ManagerFilter {...picker("manager")} />}
        {!of.topic && (
          <TopicPicker aria-label="Topic" noneLabel="All topics" manager={filter.manager} {...picker("topic")} />
        )}
        {!of.customer && <CustomerPicker aria-label="Customer" noneLabel="All customers" {...picker("customer")} />}
        <Segmented
          label="Subscriptions to show"
          options={shows}
          value={failing && "true"}
          onChange={(failing) => setUrl({ failing })}
        />
        {embedded && (
          <div className="ml-auto">
            <NewButton />
          </div>
        )}
      </div>
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Subscriptions"
            columns={withStatus(columnsFor(of))}
            rows={pages.flatMap(({ subscriptions }) => subscriptions)}
            paging={query}
            rowKey={(row) => `${row.name}@${row.manager}`}
            rowHref={(row) => paths.subscription(row.name, { manager: row.manager })}
            empty={narrowed ? undefined : <NoneYet of={of} />}
          />
        )}
      </QueryBoundary>
      <Sheet wide title="New subscription" open={chosen.new !== ""} onOpenChange={close}>
        <NewSubscription start={{ manager: manager || defaultManager, topic, customer }} onCancel={close} />
      </Sheet>
    </>
  );
}

export function SubscriptionList(): ReactNode {
  return (
    <>
      <PageHeader title="Subscriptions" actions={<NewButton primary />} />
      <Subscriptions />
    </>
  );
}

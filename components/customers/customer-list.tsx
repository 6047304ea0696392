"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Building2, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { type Customer, CustomerForm } from "./customer-form.tsx";

const columns: Column<Customer>[] = [
  { header: "Name", className: "sm:w-1/3 sm:max-w-0", cell: ({ name }) => name },
  { header: "Display name", hideBelow: "md", className: "w-1/3 sm:max-w-0", cell: (it) => it.displayName || "—" },
  {
    header: "Subscriptions",
    align: "right",
    hideBelow: "sm",
    cell: ({ subscriptions, maxSubscriptions }) => (
      <>
        {formatCount(subscriptions)} <span className="text-muted">of {formatCount(maxSubscriptions)}</span>
      </>
    ),
  },
];

export function CustomerList(): ReactNode {
  const [{ search, new: creating }, setUrl] = useUrlState({ search: "", new: "" });
  const query = useInfiniteQuery(useTRPC().customers.list.infiniteQueryOptions({ search }, livePages));
  const withStatus = useStatusColumn({ kind: "customer", search }, query);
  const close = (): void => setUrl({ new: "" });
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New customer
    </Button>
  );
  const none = (
    <EmptyState
      icon={Building2}
      title="No customers yet"
      action={create}
      curl={{ method: "PUT", path: "/v1/customers/acme", body: { displayName: "Acme" } }}
    >
      A customer is somebody that you send webhooks to. It gets only its own messages, and has a portal in which to
      manage them.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Customers" actions={create} />
      <SearchInput label="Filter by name" value={search} onChange={(search) => setUrl({ search })} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Customers"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ customers }) => customers)}
            paging={query}
            rowKey={({ name }) => name}
            rowHref={({ name }) => paths.customer(name)}
            empty={search ? undefined : none}
          />
        )}
      </QueryBoundary>
      <Dialog
        title="New customer"
        description="You publish to it by its name, so your own id for it makes a good one."
        open={creating !== ""}
        onOpenChange={close}
      >
        <CustomerForm onCancel={close} />
      </Dialog>
    </>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, Server } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { ConnectManagers } from "../channels/connect-managers.tsx";
import { NameLink } from "../messages/links.tsx";
import { paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { AddressLink } from "./address-link.tsx";
import { NewManager } from "./new-manager.tsx";

const columns: Column<Outputs["managers"]["get"]>[] = [
  { header: "Name", className: "sm:w-1/5 sm:max-w-0", cell: ({ name }) => name },
  {
    header: "Description",
    hideBelow: "md",
    className: "text-muted sm:max-w-32",
    cell: ({ description }) => description || "—",
  },
  { header: "Tracking", hideBelow: "sm", cell: ({ tracking }) => (tracking ? "On" : "Off") },
  {
    header: "Report queue",
    hideBelow: "sm",
    className: "sm:max-w-36",
    cell: ({ name, reportQueue }) => <AddressLink queue={reportQueue} manager={name} />,
  },
  {
    header: "Default transmission queue",
    className: "sm:max-w-40",
    hideBelow: "sm",
    cell: ({ name, defaultTransmissionQueue }) => (
      <NameLink kind="queue" name={defaultTransmissionQueue} manager={name} />
    ),
  },
  {
    header: "Dead-letter queue",
    className: "sm:max-w-44",
    hideBelow: "xl",
    cell: ({ name, deadLetterQueue }) => <NameLink kind="queue" name={deadLetterQueue} manager={name} />,
  },
];

export function ManagerList(): ReactNode {
  const [{ search, new: creating }, setUrl] = useUrlState({ search: "", new: "" });
  const query = useInfiniteQuery(useTRPC().managers.list.infiniteQueryOptions({ search }, livePages));
  const withStatus = useStatusColumn({ kind: "manager", search }, query);
  const managers = query.data?.pages.flatMap((page) => page.managers) ?? [];
  const onlyMain = !search && managers.length === 1 && !query.isPlaceholderData;
  const close = (): void => setUrl({ new: "" });
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New manager
    </Button>
  );
  return (
    <>
      <PageHeader
        title="Managers"
        actions={
          <>
            <ConnectManagers />
            {create}
          </>
        }
      />
      <SearchInput label="Filter by name" value={search} onChange={(search) => setUrl({ search })} />
      <QueryBoundary query={query}>
        {() => (
          <DataTable
            label="Managers"
            columns={withStatus(columns)}
            rows={managers}
            paging={query}
            rowKey={({ name }) => name}
            rowHref={({ name }) => paths.manager(name)}
          />
        )}
      </QueryBoundary>
      {onlyMain && (
        <EmptyState
          icon={Server}
          title="One manager is enough to begin"
          action={create}
          curl={{ method: "PUT", path: "/v1/managers/HQ", body: {} }}
        >
          A manager is a named set of queues. Add one for each branch or region, and join them with channels.
        </EmptyState>
      )}
      <Dialog title="New manager" open={creating !== ""} onOpenChange={close}>
        <NewManager onClose={close} />
      </Dialog>
    </>
  );
}

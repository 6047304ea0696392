"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Bell, Plus } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { StatusNote } from "../status/object-status.tsx";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button } from "../ui/button.tsx";
import { Code } from "../ui/code-block.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { AlertForm } from "./alert-form.tsx";
import { AlertMenu } from "./alert-menu.tsx";
import { type Alert, conditionOf } from "./alert-types.ts";
import { Firing } from "./firing.tsx";
import { Notifications } from "./notifications.tsx";

const columns: Column<Alert>[] = [
  { header: "Name", className: "sm:w-1/5 sm:max-w-0", cell: ({ name }) => name },
  { header: "Fires when", hideBelow: "sm", cell: conditionOf },
  {
    header: "Watches",
    hideBelow: "md",
    className: "sm:max-w-36",
    cell: ({ match }) => (match === "*" ? "All" : <Code>{match}</Code>),
  },
  {
    header: "Notifies",
    className: "sm:w-1/5 sm:max-w-0",
    hideBelow: "xl",
    cell: ({ endpoint, emails }) =>
      [endpoint, ...emails].filter(Boolean).join(", ") || <span className="text-muted">Only the dashboard</span>,
  },
  { header: "Actions", unlabelled: true, align: "right", cell: (alert) => <AlertMenu {...alert} /> },
];

function EditAlert({ name, ...form }: ComponentProps<typeof AlertForm> & { name: string }): ReactNode {
  const query = useQuery(useTRPC().alerts.get.queryOptions({ name }));
  return (
    <QueryBoundary query={query}>
      {(alert) => (
        <>
          <StatusNote subject={{ kind: "alert", name }} />
          <AlertForm alert={alert} {...form} />
        </>
      )}
    </QueryBoundary>
  );
}

export function AlertList(): ReactNode {
  const [{ search, alert: selected, new: creating }, setUrl] = useUrlState({ search: "", alert: "", new: "" });
  const query = useInfiniteQuery(useTRPC().alerts.list.infiniteQueryOptions({ search }, livePages));
  const withStatus = useStatusColumn({ kind: "alert", search }, query);
  const alerts = query.data?.pages.flatMap((page) => page.alerts) ?? [];
  const form = { canMail: query.data?.pages[0]?.canMail ?? true, onClose: () => setUrl({ alert: "", new: "" }) };
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New alert
    </Button>
  );
  const none = (
    <EmptyState
      icon={Bell}
      title="No alerts yet"
      action={create}
      curl={{ method: "PUT", path: "/v1/alerts/dead-letters", body: { type: "deadLetters" } }}
    >
      An alert tells you, by webhook or mail, when messages wait too long or something stops, and again when it
      recovers.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Alerts" actions={create} />
      <SearchInput label="Filter by name" value={search} onChange={(search) => setUrl({ search })} />
      <Firing alerts={alerts} />
      <QueryBoundary query={query}>
        {() => (
          <DataTable
            label="Alerts"
            columns={withStatus(columns)}
            rows={alerts}
            paging={query}
            rowKey={({ name }) => name}
            activeKey={selected}
            onRowOpen={({ name }) => setUrl({ alert: name }, "push")}
            empty={search ? undefined : none}
          />
        )}
      </QueryBoundary>
      {alerts.length > 0 && <Notifications />}
      <Sheet
        title={selected || "New alert"}
        description="Conditions are checked every 10 seconds."
        open={Boolean(selected || creating)}
        onOpenChange={form.onClose}
      >
        {selected ? <EditAlert name={selected} {...form} /> : <AlertForm {...form} />}
      </Sheet>
    </>
  );
}

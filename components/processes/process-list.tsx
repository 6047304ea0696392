"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, SquareTerminal } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { NameLink } from "../messages/links.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { ManagerFilters } from "../ui/manager-filters.tsx";
import { NameLinks } from "../ui/name-links.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { Monitors } from "./monitors.tsx";
import { kindOf, type Process, ProcessForm, processKinds } from "./process-form.tsx";

const columns: Column<Process>[] = [
  { header: "Name", className: "sm:w-1/4 sm:max-w-0", cell: ({ name }) => name },
  { header: "Manager", hideBelow: "md", className: "sm:max-w-36", cell: ({ manager }) => manager },
  { header: "Kind", hideBelow: "sm", cell: (process) => <Tag>{processKinds[kindOf(process)].label}</Tag> },
  {
    header: "Starts",
    className: "sm:w-1/5 sm:max-w-0",
    hideBelow: "sm",
    cell: ({ endpoint, program, args }) =>
      program ? (
        <code className="text-xs">{[program, ...args].join(" ")}</code>
      ) : (
        <NameLink kind="endpoint" name={endpoint} />
      ),
  },
  {
    header: "Queues",
    hideBelow: "sm",
    className: "sm:w-1/5 sm:max-w-0",
    cell: ({ queues, manager }) =>
      queues.length > 0 ? (
        <NameLinks to={queues.map((name) => ({ kind: "queue", name, manager }))} />
      ) : (
        <span className="text-muted">None</span>
      ),
  },
];

export function ProcessList(): ReactNode {
  const router = useRouter();
  const [{ new: creating, ...filters }, setUrl] = useUrlState({ search: "", manager: "", new: "" });
  const manager = filters.manager || undefined;
  const query = useInfiniteQuery(useTRPC().processes.list.infiniteQueryOptions({ ...filters, manager }, livePages));
  const withStatus = useStatusColumn({ kind: "process", ...filters, manager }, query);
  const close = (): void => setUrl({ new: "" });
  const pageOf = ({ name, manager }: Process): string => paths.process(name, { manager });
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New process
    </Button>
  );
  const none = (
    <EmptyState
      icon={SquareTerminal}
      title="No processes yet"
      action={create}
      curl={{ method: "PUT", path: "/v1/processes/load", body: { program: "/usr/local/bin/load" } }}
    >
      A process is what a queue's triggering starts when the queue needs serving: an endpoint or a program.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Processes" actions={create} />
      <ManagerFilters {...filters} onChange={setUrl} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Processes"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ processes }) => processes)}
            paging={query}
            rowKey={pageOf}
            rowHref={pageOf}
            empty={filters.search || manager ? undefined : none}
          />
        )}
      </QueryBoundary>
      <Monitors manager={manager} />
      <Dialog wide title="New process" open={creating !== ""} onOpenChange={close}>
        <ProcessForm
          manager={manager ?? defaultManager}
          onSaved={(process) => router.replace(pageOf(process))}
          onCancel={close}
        />
      </Dialog>
    </>
  );
}

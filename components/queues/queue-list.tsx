"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Layers, Plus, Search } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { defaultManager, paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount } from "../ui/format.ts";
import { ManagerFilters } from "../ui/manager-filters.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Select } from "../ui/select.tsx";
import { NewQueue } from "./new-queue.tsx";
import { destinationOf, type Queue, queueTypeOptions, queueTypes } from "./queue-data.ts";

function figure(count: number): ReactNode {
  return <span className={count === 0 ? "text-muted" : undefined}>{formatCount(count)}</span>;
}

const columns: Column<Queue>[] = [
  { header: "Name", className: "sm:w-[28%] sm:max-w-0", cell: ({ name }) => name },
  { header: "Manager", hideBelow: "sm", className: "w-[10%] sm:max-w-0", cell: ({ manager }) => manager },
  {
    header: "Type",
    hideBelow: "md",
    className: "w-[18%] text-muted sm:max-w-0",
    cell: (queue) => [queueTypes[queue.type].label, destinationOf(queue)].filter(Boolean).join(" → "),
  },
  {
    header: "Depth",
    align: "right",
    className: "font-medium",
    cell: ({ type, depth }) => type !== "remote" && figure(depth),
  },
  {
    header: "Oldest",
    align: "right",
    hideBelow: "sm",
    className: "w-28",
    cell: ({ oldestAt }) => <RelativeTime at={oldestAt} />,
  },
  {
    header: "Arrived",
    align: "right",
    hideBelow: "xl",
    cell: ({ type, totals }) => type !== "remote" && figure(totals.arrived),
  },
  { header: "Triggers", align: "right", hideBelow: "xl", cell: ({ enabledTriggers }) => figure(enabledTriggers) },
];

export function QueueList(): ReactNode {
  const [{ search, manager, type, new: creating }, setUrl] = useUrlState({
    search: "",
    manager: "",
    type: "",
    new: "",
  });
  const chosenType = queueTypeOptions.find(({ value }) => value === type)?.value;
  const query = useInfiniteQuery(
    useTRPC().queues.list.infiniteQueryOptions({ search, manager: manager || undefined, type: chosenType }, livePages),
  );
  const withStatus = useStatusColumn({ kind: "queue", search, manager: manager || undefined, type: chosenType }, query);
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New queue
    </Button>
  );
  const table = {
    columns: withStatus(columns),
    rowKey: (queue: Queue) => `${queue.name}@${queue.manager}`,
    rowHref: (queue: Queue) => paths.queue(queue.name, { manager: queue.manager }),
  };
  const none = (
    <EmptyState
      icon={Layers}
      title="No queues yet"
      action={create}
      curl={{ method: "PUT", path: "/v1/queues/orders", body: {} }}
    >
      A queue holds messages until a reader or a trigger takes them.
    </EmptyState>
  );
  return (
    <>
      <PageHeader
        title="Queues"
        actions={
          <>
            <ButtonLink href={paths.messages} icon={Search}>
              Find a message
            </ButtonLink>
            {create}
          </>
        }
      />
      <ManagerFilters search={search} manager={manager} onChange={setUrl}>
        <Select
          aria-label="Type"
          className="w-36"
          options={[{ value: "", label: "All types" }, ...queueTypeOptions]}
          value={type}
          onChange={(type) => setUrl({ type })}
        />
      </ManagerFilters>
      <QueryBoundary query={query}>
        {({ pages }) => {
          const { own = [], system = [] } = Object.groupBy(
            pages.flatMap((page) => page.queues),
            (queue) => (queue.system ? "system" : "own"),
          );
          const filtered = Boolean(search || manager || type);
          return (
            <>
              {(own.length > 0 || system.length === 0 || !filtered) && (
                <DataTable
                  {...table}
                  label="Queues"
                  rows={own}
                  paging={system.length === 0 ? query : undefined}
                  empty={filtered ? undefined : none}
                />
              )}
              {system.length > 0 && (
                <Section title="System queues" description="Every manager has these.">
                  <DataTable {...table} label="System queues" rows={system} paging={query} />
                </Section>
              )}
            </>
          );
        }}
      </QueryBoundary>
      <Dialog title="New queue" open={creating !== ""} onOpenChange={() => setUrl({ new: "" })}>
        <NewQueue manager={manager || defaultManager} onClose={() => setUrl({ new: "" })} />
      </Dialog>
    </>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { defaultManager, paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { ManagerFilters } from "../ui/manager-filters.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { EnabledSwitch, processingTypes, Serialized, type Trigger, WatchedName } from "./trigger-facts.tsx";

const columns: Column<Trigger>[] = [
  { header: "Name", className: "sm:w-1/4 sm:max-w-0", cell: ({ name }) => name },
  {
    header: "Queue",
    hideBelow: "sm",
    className: "sm:w-1/4 sm:max-w-0",
    cell: (trigger) => (
      <>
        <WatchedName trigger={trigger} />
        {trigger.manager !== defaultManager && (
          <span className="text-muted">
            {" "}
            {trigger.watches.manager === trigger.manager ? "on" : "from"} {trigger.manager}
          </span>
        )}
      </>
    ),
  },
  {
    header: "Rules",
    hideBelow: "sm",
    align: "right",
    cell: ({ rules }) => <span title={rules.join(", ")}>{rules.length}</span>,
  },
  { header: "Processing", hideBelow: "md", cell: ({ processing }) => <Tag>{processingTypes[processing].label}</Tag> },
  {
    header: "Serialized",
    hideBelow: "md",
    className: "sm:max-w-40",
    cell: (trigger) => <Serialized trigger={trigger} />,
  },
  { header: "Enabled", className: "w-px", cell: (trigger) => <EnabledSwitch trigger={trigger} /> },
];

export function TriggerList(): ReactNode {
  const [filters, setUrl] = useUrlState({ search: "", manager: "" });
  const { search, manager } = filters;
  const query = useInfiniteQuery(
    useTRPC().triggers.list.infiniteQueryOptions({ search, manager: manager || undefined }, livePages),
  );
  const withStatus = useStatusColumn({ kind: "trigger", search, manager: manager || undefined }, query);
  const create = (
    <ButtonLink variant="primary" icon={Plus} href={paths.newTrigger({ manager })}>
      New trigger
    </ButtonLink>
  );
  const none = (
    <EmptyState
      icon={Zap}
      title="No triggers yet"
      action={create}
      curl={{
        method: "PUT",
        path: "/v1/triggers/on-dead-letter",
        body: { queue: "SYSTEM.DEAD.LETTER", processing: "peek" },
      }}
    >
      A trigger watches one queue, and applies an ordered list of rules to each message.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Triggers" actions={create} />
      <ManagerFilters {...filters} onChange={setUrl} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Triggers"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ triggers }) => triggers)}
            paging={query}
            rowKey={({ name, manager }) => `${name}@${manager}`}
            rowHref={({ name, manager }) => paths.trigger(name, { manager })}
            empty={search || manager ? undefined : none}
          />
        )}
      </QueryBoundary>
    </>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { paths } from "../shell/paths.ts";
import { EnabledSwitch, processingTypes, Serialized, type Trigger } from "../triggers/trigger-facts.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { qualifiedName } from "../ui/qualified-name.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import type { QueueRef } from "./queue-data.ts";

const columns: Column<Trigger>[] = [
  { header: "Name", cell: ({ name, manager }) => qualifiedName(name, manager) },
  {
    header: "Rules",
    hideBelow: "sm",
    cell: ({ rules }) => rules.join(", ") || <span className="text-muted">None</span>,
  },
  { header: "Processing", cell: ({ processing }) => <Tag>{processingTypes[processing].label}</Tag> },
  { header: "Serialized", hideBelow: "md", cell: (trigger) => <Serialized trigger={trigger} /> },
  { header: "Enabled", cell: (trigger) => <EnabledSwitch trigger={trigger} /> },
];

export function QueueTriggers({ queue: { name: queue, manager } }: { queue: QueueRef }): ReactNode {
  const query = useInfiniteQuery(useTRPC().triggers.list.infiniteQueryOptions({ queue, manager }, livePages));
  const create = (
    <ButtonLink icon={Plus} href={paths.newTrigger({ queue, manager })}>
      New trigger
    </ButtonLink>
  );
  return (
    <QueryBoundary query={query}>
      {({ pages }) => {
        const triggers = pages.flatMap((page) => page.triggers);
        return triggers.length === 0 ? (
          <EmptyState icon={Zap} title="No trigger watches this queue" action={create}>
            A trigger applies rules to each message, to call a webhook, forward it or run a program.
          </EmptyState>
        ) : (
          <Section title="Triggers" description="Each of them sees every message." actions={create}>
            <DataTable
              label="Triggers"
              columns={columns}
              rows={triggers}
              paging={query}
              rowKey={({ name, manager }) => `${name}@${manager}`}
              rowHref={({ name, manager }) => paths.trigger(name, { manager })}
            />
          </Section>
        );
      }}
    </QueryBoundary>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, Radio } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { type Queue, queueTypes } from "../queues/queue-data.ts";
import { paths, withQuery } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCount } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";

const columns: Column<Queue>[] = [
  { header: "Name", className: "sm:w-2/5", cell: ({ name }) => name },
  {
    header: "Type",
    hideBelow: "sm",
    className: "text-muted",
    cell: ({ type, system }) => (system ? "System" : queueTypes[type].label),
  },
  { header: "Depth", align: "right", cell: ({ type, depth }) => type !== "remote" && formatCount(depth) },
  { header: "Oldest", align: "right", hideBelow: "sm", cell: ({ oldestAt }) => <RelativeTime at={oldestAt} /> },
];

export function ManagerQueues({ manager }: { manager: string }): ReactNode {
  const query = useInfiniteQuery(useTRPC().queues.list.infiniteQueryOptions({ manager }, livePages));
  const withStatus = useStatusColumn({ kind: "queue", manager }, query);
  const actions = (
    <>
      <ButtonLink icon={Radio} href={`${paths.topics}?${new URLSearchParams({ manager })}`}>
        Its topics
      </ButtonLink>
      <ButtonLink icon={Plus} href={withQuery(paths.queues, { manager, new: "1" })}>
        New queue
      </ButtonLink>
    </>
  );
  return (
    <Section title="Queues" description={`Other managers address these as QUEUE@${manager}.`} actions={actions}>
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Queues"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ queues }) => queues)}
            paging={query}
            rowKey={({ name }) => name}
            rowHref={({ name }) => paths.queue(name, { manager })}
          />
        )}
      </QueryBoundary>
    </Section>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, Radio } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { defaultManager, paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount } from "../ui/format.ts";
import { ManagerFilters } from "../ui/manager-filters.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { qualifiedName } from "../ui/qualified-name.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { NewTopic } from "./new-topic.tsx";
import type { Topic } from "./topic-data.ts";

const columns: Column<Topic>[] = [
  { header: "Name", className: "sm:w-1/3 sm:max-w-0", cell: ({ name, manager }) => qualifiedName(name, manager) },
  { header: "Subscriptions", align: "right", hideBelow: "sm", cell: (topic) => formatCount(topic.subscriptions) },
  { header: "Waiting", align: "right", cell: ({ depth }) => formatCount(depth) },
  { header: "Published", align: "right", hideBelow: "md", cell: ({ totals }) => formatCount(totals.published) },
];

export function TopicList(): ReactNode {
  const [{ search, manager, new: creating }, setUrl] = useUrlState({ search: "", manager: "", new: "" });
  const filter = { search, manager: manager || undefined };
  const query = useInfiniteQuery(useTRPC().topics.list.infiniteQueryOptions(filter, livePages));
  const withStatus = useStatusColumn({ kind: "topic", ...filter }, query);
  const close = (): void => setUrl({ new: "" });
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New topic
    </Button>
  );
  const none = (
    <EmptyState
      icon={Radio}
      title="No topics yet"
      action={create}
      curl={{ method: "PUT", path: "/v1/topics/events", body: {} }}
    >
      Publish a message to a topic once, and each subscription that wants it gets its own copy.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Topics" actions={create} />
      <ManagerFilters search={search} manager={manager} onChange={setUrl} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Topics"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ topics }) => topics)}
            paging={query}
            rowKey={(topic) => `${topic.name}@${topic.manager}`}
            rowHref={(topic) => paths.topic(topic.name, { manager: topic.manager })}
            empty={search || manager ? undefined : none}
          />
        )}
      </QueryBoundary>
      <Dialog title="New topic" open={creating !== ""} onOpenChange={close}>
        <NewTopic manager={manager || defaultManager} onClose={close} />
      </Dialog>
    </>
  );
}

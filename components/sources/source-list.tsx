"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Inbox, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { AddressLink } from "../managers/address-link.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { ManagerFilters } from "../ui/manager-filters.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { NewSource } from "./new-source.tsx";
import { providers, type Source } from "./providers.ts";

const columns: Column<Source>[] = [
  { header: "Name", className: "sm:w-[30%] sm:max-w-0", cell: ({ name }) => name },
  { header: "Manager", hideBelow: "md", className: "sm:max-w-40", cell: ({ manager }) => manager },
  { header: "Provider", hideBelow: "sm", className: "text-muted", cell: ({ provider }) => providers[provider].label },
  {
    header: "Queue or topic",
    hideBelow: "sm",
    className: "sm:w-1/4 sm:max-w-0",
    cell: (source) => <AddressLink {...source} />,
  },
  { header: "URL", align: "right", cell: ({ name, url }) => <CopyButton text={url} label={`URL of ${name}`} /> },
];

export function SourceList(): ReactNode {
  const [{ search, manager, new: creating }, setUrl] = useUrlState({ search: "", manager: "", new: "" });
  const query = useInfiniteQuery(
    useTRPC().sources.list.infiniteQueryOptions({ search, manager: manager || undefined }, livePages),
  );
  const withStatus = useStatusColumn({ kind: "source", search, manager: manager || undefined }, query);
  const close = (): void => setUrl({ new: "" });
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New source
    </Button>
  );
  const none = (
    <EmptyState
      icon={Inbox}
      title="No sources yet"
      action={create}
      curl={{
        method: "POST",
        path: "/v1/configuration/apply",
        body: "{version: 1, queues: [{name: stripe-events}], sources: [{name: stripe, provider: stripe, queue: stripe-events}]}",
      }}
    >
      A source is a URL for Stripe, GitHub or another provider. It verifies their webhooks, drops repeats and puts the
      rest on a queue.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Sources" actions={create} />
      <ManagerFilters search={search} manager={manager} onChange={setUrl} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Sources"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ sources }) => sources)}
            paging={query}
            rowKey={({ url }) => url}
            rowHref={(source) => paths.source(source.name, { manager: source.manager })}
            empty={search || manager ? undefined : none}
          />
        )}
      </QueryBoundary>
      <Dialog
        title="New source"
        description="Next come its URL and the provider's secret."
        open={creating !== ""}
        onOpenChange={close}
      >
        <NewSource manager={manager || defaultManager} onClose={close} />
      </Dialog>
    </>
  );
}

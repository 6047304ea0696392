"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus, Webhook } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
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
import { RelativeTime } from "../ui/relative-time.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { NewEndpoint } from "./new-endpoint.tsx";

const columns: Column<Outputs["endpoints"]["list"]["endpoints"][number]>[] = [
  { header: "Name", cell: ({ name }) => name },
  {
    header: "URL",
    hideBelow: "md",
    className: "w-2/5 text-muted sm:max-w-0",
    cell: ({ url, listen }) => (listen ? "Held for a listener" : <code className="text-xs">{url}</code>),
  },
  { header: "Delivered", align: "right", hideBelow: "sm", cell: ({ health }) => formatCount(health.delivered) },
  {
    header: "Failed",
    align: "right",
    cell: ({ health: { failed } }) => (
      <span className={failed > 0 ? "text-warning" : "text-muted"}>{formatCount(failed)}</span>
    ),
  },
  {
    header: "Last delivery",
    align: "right",
    hideBelow: "xl",
    cell: ({ health }) => <RelativeTime at={health.lastDeliveredAt} />,
  },
];

export function EndpointList(): ReactNode {
  const router = useRouter();
  const [{ search, new: creating }, setUrl] = useUrlState({ search: "", new: "" });
  const query = useInfiniteQuery(useTRPC().endpoints.list.infiniteQueryOptions({ search }, livePages));
  const withStatus = useStatusColumn({ kind: "endpoint", search }, query);
  const close = (): void => setUrl({ new: "" });
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New endpoint
    </Button>
  );
  const none = (
    <EmptyState
      icon={Webhook}
      title="No endpoints yet"
      action={create}
      curl={{ method: "PUT", path: "/v1/endpoints/shop", body: { url: "https://example.com/webhooks" } }}
    >
      An endpoint is a URL that receives signed webhooks, with its own retries and limits. A test inbox is built in.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Endpoints" actions={create} />
      <SearchInput label="Filter by name" value={search} onChange={(search) => setUrl({ search })} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Endpoints"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ endpoints }) => endpoints)}
            paging={query}
            rowKey={({ name }) => name}
            rowHref={({ name }) => paths.endpoint(name)}
            empty={search ? undefined : none}
          />
        )}
      </QueryBoundary>
      <Dialog title="New endpoint" open={creating !== ""} onOpenChange={close}>
        <NewEndpoint onDone={(name) => router.replace(paths.endpoint(name))} onCancel={close} />
      </Dialog>
    </>
  );
}

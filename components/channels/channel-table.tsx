"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { ArrowLeftRight } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { defaultManager, paths, withQuery } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { type Channel, channelTypes, routeOf } from "./channel-data.ts";
import { ConnectButton } from "./connect-managers.tsx";

const columns: Column<Channel>[] = [
  { header: "Name", className: "sm:w-[30%] sm:max-w-0", cell: ({ name }) => name },
  { header: "Type", className: "text-muted", cell: ({ type }) => channelTypes[type].label },
  {
    header: "Route",
    hideBelow: "sm",
    className: "sm:w-1/4 sm:max-w-0",
    cell: (channel) => <span title={routeOf(channel)}>{routeOf(channel)}</span>,
  },
  {
    header: "Waiting",
    align: "right",
    hideBelow: "sm",
    className: "font-medium",
    cell: ({ type, depth }) => type === "sender" && formatCount(depth),
  },
  { header: "Transferred", align: "right", hideBelow: "md", cell: ({ transferred }) => formatCount(transferred) },
  {
    header: "Last transfer",
    align: "right",
    hideBelow: "xl",
    cell: ({ lastTransferAt }) => <RelativeTime at={lastTransferAt} />,
  },
];

/** With no manager, those of all managers. */
export function ChannelTable({ manager, search = "" }: { manager: string; search?: string }): ReactNode {
  const query = useInfiniteQuery(
    useTRPC().channels.list.infiniteQueryOptions({ search, manager: manager || undefined }, livePages),
  );
  const withStatus = useStatusColumn({ kind: "channel", search, manager: manager || undefined }, query);
  const example = withQuery(`/v1/channels/SHOP.${manager || defaultManager}`, { manager });
  const none = (
    <EmptyState
      icon={ArrowLeftRight}
      title={manager ? `No channels on ${manager} yet` : "No channels yet"}
      action={
        <>
          <ConnectButton variant="primary" />
          <ButtonLink href={withQuery(paths.channels, { manager, new: "1" })}>Make one end only</ButtonLink>
        </>
      }
      curl={{ method: "PUT", path: example, body: { type: "receiver" } }}
    >
      A channel carries messages to another manager, here or in another installation, in order and exactly once. While
      the link is down, they wait.
    </EmptyState>
  );
  return (
    <QueryBoundary query={query}>
      {({ pages }) => (
        <DataTable
          label="Channels"
          columns={withStatus(columns)}
          rows={pages.flatMap(({ channels }) => channels)}
          paging={query}
          rowKey={(channel) => `${channel.name}@${channel.manager}`}
          rowHref={(channel) => paths.channel(channel.name, { manager: channel.manager })}
          empty={search ? undefined : none}
        />
      )}
    </QueryBoundary>
  );
}

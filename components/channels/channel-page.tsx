"use client";

import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { managerCrumbs } from "../managers/manager-crumbs.ts";
import { defaultManager, paths } from "../shell/paths.ts";
import { IconButton } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { formatDuration } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ChannelControls, type Ping } from "./channel-controls.tsx";
import { type Channel, channelTypes, routeOf } from "./channel-data.ts";
import { ChannelSettings } from "./channel-settings.tsx";
import { ChannelState } from "./channel-state.tsx";
import { ChannelFigures, ChannelStatus, ChannelTrouble } from "./channel-status.tsx";
import { Credentials } from "./credentials.tsx";
import { Pairing } from "./pairing.tsx";

function PingAnswer({ ping, onDismiss }: { ping: Ping; onDismiss: () => void }): ReactNode {
  return (
    <div role="status">
      <Callout
        tone={ping.reachable ? "success" : "danger"}
        title={ping.reachable ? `The ping came back in ${formatDuration(ping.durationMs)}` : "The ping failed"}
        action={<IconButton size="sm" icon={X} label="Dismiss" onClick={onDismiss} />}
      >
        {ping.detail}
      </Callout>
    </div>
  );
}

function ChannelTabs({ channel, onPaired }: { channel: Channel; onPaired: () => void }): ReactNode {
  const overview = (
    <div className="grid items-start gap-4 xl:grid-cols-2">
      <ChannelStatus channel={channel} />
      {channel.type === "sender" ? (
        <Pairing channel={channel} onChange={onPaired} />
      ) : (
        <Credentials channel={channel} />
      )}
    </div>
  );
  return (
    <>
      <ChannelTrouble channel={channel} />
      <ChannelFigures channel={channel} />
      <Tabs
        label="Channel"
        tabs={[
          { value: "overview", label: "Overview", content: overview },
          { value: "settings", label: "Settings", content: <ChannelSettings channel={channel} /> },
          changesTab("channel", channel),
        ]}
      />
    </>
  );
}

function ChannelView({ name, manager }: Pick<Channel, "name" | "manager">): ReactNode {
  const [ping, setPing] = useState<Ping>();
  const forgetPing = (): void => setPing(undefined);
  const query = useQuery(useTRPC().channels.get.queryOptions({ name, manager }, live));
  const { data: channel } = query;
  const badges = channel && (
    <>
      <ChannelState state={channel.state} />
      <Tag>{channelTypes[channel.type].label}</Tag>
      <span className="text-muted">{routeOf(channel)}</span>
    </>
  );
  return (
    <>
      <PageHeader
        title={name}
        breadcrumb={managerCrumbs("Channels", paths.channels, manager)}
        badges={badges}
        description={channel?.description}
        actions={channel && <ChannelControls channel={channel} onPing={setPing} />}
      />
      {ping && <PingAnswer ping={ping} onDismiss={forgetPing} />}
      <QueryBoundary query={query}>
        {(channel) => <ChannelTabs channel={channel} onPaired={forgetPing} />}
      </QueryBoundary>
    </>
  );
}

export function ChannelPage({ name }: { name: string }): ReactNode {
  const [{ manager }] = useUrlState({ manager: defaultManager });
  // The two ends differ only in the query string, so nothing else would tell their pages apart.
  return <ChannelView key={manager} name={name} manager={manager} />;
}

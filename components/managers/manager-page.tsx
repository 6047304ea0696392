"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { ChannelTable } from "../channels/channel-table.tsx";
import { ConnectManagers } from "../channels/connect-managers.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ManagerQueues } from "./manager-queues.tsx";
import { ManagerSettings } from "./manager-settings.tsx";

export function ManagerPage({ name }: { name: string }): ReactNode {
  const { managers } = useTRPC();
  const router = useRouter();
  const query = useQuery(managers.get.queryOptions({ name }, live));
  const remove = useAction(managers.delete.mutationOptions(), {
    success: "Manager deleted",
    onSuccess: () => router.push(paths.managers),
  });
  const actions = (
    <>
      <ConnectManagers from={name} />
      {name !== defaultManager && (
        <DeleteMenu
          noun="manager"
          name={name}
          consequence="Its system queues go with it, and must be empty. Anything else on it must be deleted first."
          onDelete={() => remove.submit({ name, ifMatch: query.data?.etag })}
        />
      )}
    </>
  );
  return (
    <>
      <PageHeader
        title={name}
        breadcrumb={[{ label: "Managers", href: paths.managers }]}
        badges={name === defaultManager && <Tag>Default</Tag>}
        description={query.data?.description}
        actions={query.data && actions}
      />
      <QueryBoundary query={query}>
        {(manager) => (
          <Tabs
            key={name}
            label="Manager"
            tabs={[
              { value: "queues", label: "Queues", content: <ManagerQueues manager={name} /> },
              { value: "channels", label: "Channels", content: <ChannelTable manager={name} /> },
              { value: "settings", label: "Settings", content: <ManagerSettings manager={manager} /> },
              changesTab("manager", manager),
            ]}
          />
        )}
      </QueryBoundary>
    </>
  );
}

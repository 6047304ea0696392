"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { managerCrumbs } from "../managers/manager-crumbs.ts";
import { SourceRefusals } from "../refusals/source-refusals.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { providers } from "./providers.ts";
import { SourceSettings } from "./source-settings.tsx";
import { SourceSetup } from "./source-setup.tsx";

export function SourcePage({ name }: { name: string }): ReactNode {
  const { sources } = useTRPC();
  const router = useRouter();
  const [{ manager }] = useUrlState({ manager: defaultManager });
  const query = useQuery(sources.get.queryOptions({ name, manager }, live));
  const { data: source } = query;
  const remove = useAction(sources.delete.mutationOptions(), {
    success: "Source deleted",
    onSuccess: () => router.push(paths.sources),
  });
  const menu = (
    <DeleteMenu
      noun="source"
      manager={manager}
      name={name}
      consequence="Its URL answers 404 from now on. The messages that it has put stay."
      onDelete={() => remove.submit({ name, manager, ifMatch: source?.etag })}
    />
  );
  return (
    <>
      <PageHeader
        title={name}
        subject={source && { kind: "source", name, manager }}
        breadcrumb={managerCrumbs("Sources", paths.sources, manager)}
        badges={source && <Tag>{providers[source.provider].label}</Tag>}
        description={source?.description}
        actions={source && menu}
      />
      <QueryBoundary query={query}>
        {(source) => (
          <Tabs
            key={`${name}@${manager}`}
            label="Source"
            tabs={[
              { value: "setup", label: "Set-up", content: <SourceSetup source={source} /> },
              { value: "refusals", label: "Refused requests", content: <SourceRefusals source={source} /> },
              { value: "settings", label: "Settings", content: <SourceSettings source={source} /> },
              changesTab("source", source),
            ]}
          />
        )}
      </QueryBoundary>
    </>
  );
}

"use client";

import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { SearchX, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { ManagerFilter } from "../queues/name-pickers.tsx";
import { paths } from "../shell/paths.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { pluralise } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { MapCanvas } from "./map-canvas.tsx";

const nothingYet = (
  <EmptyState
    icon={Waypoints}
    title="Nothing to draw yet"
    curl={{ method: "PUT", path: "/v1/queues/orders", body: {} }}
    action={
      <ButtonLink variant="primary" href={paths.overview}>
        Open the guide
      </ButtonLink>
    }
  >
    The map shows how messages flow from sources through queues, topics, triggers and channels to endpoints.
  </EmptyState>
);

export function MapPage(): ReactNode {
  const [{ search, manager }, setUrl] = useUrlState({ search: "", manager: "" });
  const query = useQuery(useTRPC().monitoring.map.queryOptions({ search, manager: manager || undefined }, live));
  const noMatch = (
    <EmptyState
      icon={SearchX}
      title="Nothing matches"
      action={<Button onClick={() => setUrl({ search: "", manager: "" })}>Clear the filters</Button>}
    >
      No queue, topic, trigger, endpoint, source, process or channel fits these filters.
    </EmptyState>
  );
  return (
    <div className="-mb-8 flex min-h-[calc(100dvh-5rem)] flex-col gap-5 lg:min-h-[calc(100dvh-2.5rem)]">
      <PageHeader
        title="Map"
        description="Live, with rates over the last minute. Dashed links are idle."
        actions={
          <div className="flex gap-2">
            <SearchInput label="Filter by name" value={search} onChange={(search) => setUrl({ search })} />
            <div className="w-40 shrink-0">
              <ManagerFilter value={manager} onChange={(manager) => setUrl({ manager })} />
            </div>
          </div>
        }
      />
      <QueryBoundary query={query}>
        {(map) => {
          if (map.nodes.length === 0) return search || manager ? noMatch : nothingYet;
          return (
            <ReactFlowProvider key={`${manager} ${search}`}>
              {map.omitted > 0 && (
                <Callout>
                  Troubled and busy flows come first. Filter by name or manager to see the other{" "}
                  {pluralise(map.omitted, "object")}.
                </Callout>
              )}
              <MapCanvas map={map} />
            </ReactFlowProvider>
          );
        }}
      </QueryBoundary>
    </div>
  );
}

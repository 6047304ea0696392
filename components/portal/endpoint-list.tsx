"use client";

import { useQuery } from "@tanstack/react-query";
import { ChevronRight, Plus, Webhook } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { live, liveSlowly } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { tones } from "../ui/tone.ts";
import { deliveryLooks, EndpointBadge } from "./badges.tsx";
import { AddEndpoint } from "./endpoint-form.tsx";
import { failedCount } from "./endpoint-notices.tsx";
import { explainFailure } from "./explain.ts";
import { Title } from "./layout.tsx";
import { type Endpoint, usePlace, useSender } from "./portal-data.ts";

const RECENT = 20;
const PLACES = [...Array(RECENT).keys()];
/** Each row's recent deliveries are a request of their own, and requests are limited. */
const ROWS_WITH_RECENT = 25;

function Recent({ id }: { id: string }): ReactNode {
  const { data } = useQuery(useTRPC().portal.deliveries.queryOptions({ endpointId: id, limit: RECENT }, liveSlowly));
  if (!data) return null;
  const { deliveries } = data;
  const delivered = deliveries.filter(({ status }) => status === "delivered").length;
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted text-xs sm:flex-col sm:items-end">
      <span className="flex flex-row-reverse gap-0.5">
        {PLACES.map((place) => {
          const status = deliveries[place]?.status;
          const background = status && tones[deliveryLooks[status].tone].colour;
          return <span key={place} className="h-4 w-1 rounded-full bg-line" style={{ background }} />;
        })}
      </span>
      {deliveries.length > 0 ? `Recent: ${delivered} of ${deliveries.length} delivered` : "No recent events"}
    </span>
  );
}

function Row({ endpoint, showsRecent }: { endpoint: Endpoint; showsRecent: boolean }): ReactNode {
  const { id, url, description, eventTypes, status, waiting, failed, lastFailure } = endpoint;
  const { open } = usePlace();
  const facts = [
    status !== "active" && status !== "paused" && lastFailure && explainFailure(lastFailure).short,
    failed > 0 && `${failedCount(failed)} failed`,
    waiting > 0 && `${formatCount(waiting)} waiting`,
    eventTypes.length > 1 ? pluralise(eventTypes.length, "event type") : (eventTypes[0] ?? "All events"),
  ];
  return (
    <li>
      <button
        type="button"
        onClick={() => open({ endpoint: id })}
        className="flex w-full items-center gap-3 px-4 py-3 text-left -outline-offset-2 hover:bg-subtle/50"
      >
        <span className="flex min-w-0 flex-1 gap-x-6 gap-y-2 max-sm:flex-col sm:items-center">
          <span className="wrap-anywhere min-w-0 flex-1 space-y-1">
            <span className="line-clamp-2 font-medium">{url}</span>
            {description && <span className="line-clamp-1 text-muted">{description}</span>}
            <span className="flex items-start gap-2 text-muted text-xs leading-5">
              <EndpointBadge status={status} />
              <span className="line-clamp-2">{facts.filter(Boolean).join(" · ")}</span>
            </span>
          </span>
          {showsRecent && <Recent id={id} />}
        </span>
        <ChevronRight className="text-muted" />
      </button>
    </li>
  );
}

export function EndpointList(): ReactNode {
  const query = useQuery(useTRPC().portal.endpoints.queryOptions({}, live));
  const [adding, setAdding] = useState(false);
  const sender = useSender();
  const readOnly = use(ReadOnlyContext);
  const { endpoints = [], maxEndpoints = 0 } = query.data ?? {};
  const full = endpoints.length >= maxEndpoints;
  const add = !readOnly && (
    <Button variant="primary" icon={Plus} disabled={full} onClick={() => setAdding(true)}>
      Add endpoint
    </Button>
  );
  return (
    <>
      <Title
        actions={endpoints.length > 0 && add}
        below={
          <p className="text-muted">
            {sender} sends events to your endpoints as they happen, and retries any that fail.
          </p>
        }
      >
        Webhook endpoints
      </Title>
      <QueryBoundary query={query}>
        {() => (
          <>
            {endpoints.length === 0 ? (
              <EmptyState icon={Webhook} title="No endpoints yet" action={add}>
                An endpoint is a URL on your server. Each event that you choose is sent to it as a signed POST request.
              </EmptyState>
            ) : (
              <ul aria-label="Endpoints" className="divide-y overflow-clip rounded-lg border bg-surface">
                {endpoints.map((endpoint, at) => (
                  <Row key={endpoint.id} endpoint={endpoint} showsRecent={at < ROWS_WITH_RECENT} />
                ))}
              </ul>
            )}
            {full && !readOnly && (
              <p className="text-muted">
                You can have {pluralise(maxEndpoints, "endpoint")}. To add one,{" "}
                {maxEndpoints > 0 && "delete another or "}
                ask support for a higher limit.
              </p>
            )}
          </>
        )}
      </QueryBoundary>
      <AddEndpoint open={adding} onOpenChange={setAdding} />
    </>
  );
}

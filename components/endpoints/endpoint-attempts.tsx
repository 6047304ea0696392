"use client";

import { useQuery } from "@tanstack/react-query";
import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { paths } from "../shell/paths.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatDuration } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { AttemptBadge } from "./endpoint-health.tsx";

const columns: Column<Outputs["endpoints"]["attempts"]["attempts"][number]>[] = [
  { header: "Message", cell: ({ messageId }) => <code className="text-xs">{messageId}</code> },
  { header: "Result", cell: (attempt) => <AttemptBadge attempt={attempt} /> },
  {
    header: "Answer",
    hideBelow: "md",
    className: "w-2/5 text-muted sm:max-w-0",
    cell: ({ detail, response }) => <span title={detail ?? response}>{detail ?? (response || "—")}</span>,
  },
  { header: "Took", align: "right", hideBelow: "sm", cell: ({ ms }) => formatDuration(ms) },
  { header: "When", align: "right", cell: ({ at }) => <RelativeTime at={at} /> },
];

const filters = [
  { value: "all", label: "All" },
  { value: "failed", label: "Failed" },
];

export function EndpointAttempts({ name }: { name: string }): ReactNode {
  const [{ show }, setUrl] = useUrlState({ show: "all" });
  const failed = show === "failed";
  const query = useQuery(useTRPC().endpoints.attempts.queryOptions({ name, failed }, live));
  const none = (
    <EmptyState icon={Webhook} title={failed ? "No call has failed" : "No calls yet"}>
      Each call that a rule or a process makes is listed here, and leads to its message's timeline.
    </EmptyState>
  );
  return (
    <>
      <div className="flex items-center gap-3">
        <Segmented label="Attempts to show" options={filters} value={show} onChange={(show) => setUrl({ show })} />
        <p className="text-muted text-xs">The last 50. Each opens its timeline.</p>
      </div>
      <QueryBoundary query={query}>
        {({ attempts }) => (
          <DataTable
            label="Attempts"
            columns={columns}
            rows={attempts}
            empty={none}
            rowKey={(attempt) => String(attempts.indexOf(attempt))}
            rowHref={({ messageId }) => paths.message(messageId)}
          />
        )}
      </QueryBoundary>
    </>
  );
}

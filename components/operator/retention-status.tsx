"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { liveSlowly } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { Callout } from "../ui/callout.tsx";
import { formatDuration } from "../ui/format.ts";

export function RetentionStatus(): ReactNode {
  const { data } = useQuery(useTRPC().operator.retention.queryOptions({}, liveSlowly));
  if (!data) return null;
  if (!data.behind) return <p className="text-muted">Retention is keeping up.</p>;
  return (
    <Callout tone="warning" title={`Retention is ${formatDuration(data.lagSeconds * 1000)} behind`}>
      Messages that have passed their retention still take up space, and count against their tenants' quotas. Check that
      a worker is running, and look in its log for "retention".
    </Callout>
  );
}

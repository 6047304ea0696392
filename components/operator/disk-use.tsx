"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { liveSlowly } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { Card } from "../ui/card.tsx";
import { formatBytes } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { TimeSeriesChart } from "../ui/time-series-chart.tsx";

function describeChange(bytes: number | null): string {
  if (bytes === null) return "";
  if (bytes === 0) return ", as it did a day ago";
  return `, ${formatBytes(Math.abs(bytes))} ${bytes > 0 ? "more" : "less"} than a day ago`;
}

export function DiskUse(): ReactNode {
  const query = useQuery(useTRPC().operator.disk.queryOptions({}, liveSlowly));
  return (
    <Card title="Disk">
      <QueryBoundary query={query}>
        {({ bytes, parts, lastDayBytes, samples }) => (
          <>
            <p>
              The database uses <strong>{formatBytes(bytes)}</strong>
              {describeChange(lastDayBytes)}.
            </p>
            <p className="text-muted">
              Messages take {formatBytes(parts.messages)}, their history {formatBytes(parts.history)}, their places in
              queues {formatBytes(parts.waiting)}, and all else {formatBytes(parts.other)}. What retention deletes makes
              room for new rows, so the size levels off and seldom falls.
            </p>
            {samples.length > 1 && (
              <TimeSeriesChart
                label="Disk use over time"
                points={samples}
                series={[{ label: "Used", value: (sample) => sample.bytes }]}
                format={formatBytes}
              />
            )}
          </>
        )}
      </QueryBoundary>
    </Card>
  );
}

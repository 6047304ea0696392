"use client";

import { useQuery } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { liveSlowly } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { Card } from "../ui/card.tsx";
import { formatDuration } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { TimeSeriesChart } from "../ui/time-series-chart.tsx";
import type { QueueRef } from "./queue-data.ts";

type Point = Outputs["monitoring"]["series"]["points"][number];

const ranges = (["15m", "1h", "6h", "24h", "7d"] as const).map((value) => ({ value, label: value }));

const charts: Omit<ComponentProps<typeof TimeSeriesChart<Point>>, "points">[] = [
  {
    label: "Messages a second",
    series: [
      { label: "Arrived", value: (point) => point.arrivedPerSecond },
      { label: "Consumed", tone: "success", value: (point) => point.consumedPerSecond },
    ],
  },
  { label: "Depth", series: [{ label: "Messages", value: (point) => point.depth }] },
  {
    label: "Waiting time",
    format: formatDuration,
    series: [
      { label: "Mean until consumed", value: (point) => point.latencyMs },
      { label: "Age of the oldest", tone: "warning", dashed: true, value: (point) => point.oldestAgeSeconds * 1000 },
    ],
  },
  {
    label: "Failures a second",
    series: [
      { label: "Failed attempts", tone: "warning", value: (point) => point.failedPerSecond },
      { label: "Dead-lettered", tone: "danger", value: (point) => point.deadLetteredPerSecond },
    ],
  },
];

/** With no name, of all queues together. */
export function QueueCharts({ queue: { name: queue, manager } }: { queue: Partial<QueueRef> }): ReactNode {
  const [chosen, setUrl] = useUrlState({ range: "1h" });
  const range = ranges.find(({ value }) => value === chosen.range)?.value ?? "1h";
  const query = useQuery(useTRPC().monitoring.series.queryOptions({ queue, manager, range }, liveSlowly));
  return (
    <>
      <Segmented label="Time range" options={ranges} value={range} onChange={(range) => setUrl({ range })} />
      <QueryBoundary query={query}>
        {({ points }) => (
          <div className="grid gap-4 md:grid-cols-2">
            {charts.map((chart) => (
              <Card key={chart.label} title={chart.label}>
                <TimeSeriesChart {...chart} points={points} />
              </Card>
            ))}
          </div>
        )}
      </QueryBoundary>
    </>
  );
}

"use client";

import { useQuery } from "@tanstack/react-query";
import { Compass, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { FirstRun } from "../first-run/first-run.tsx";
import { QueueCharts } from "../queues/queue-charts.tsx";
import { RecentRefusals } from "../refusals/recent-refusals.tsx";
import { paths } from "../shell/paths.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCompact, formatCount, formatDuration, pluralise } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Stat, Stats } from "../ui/stat.tsx";
import { Attention } from "./attention.tsx";

type Data = Outputs["monitoring"]["overview"];

const columns: Column<Data["oldest"][number]>[] = [
  { header: "Queue or topic", cell: (queue) => queue.name },
  { header: "Manager", hideBelow: "sm", cell: (queue) => queue.manager },
  { header: "Depth", align: "right", cell: (queue) => formatCount(queue.depth) },
  { header: "Oldest arrived", align: "right", cell: (queue) => <RelativeTime at={queue.oldestAt} /> },
];

function inventory(totals: Data["totals"]): string {
  const nouns = ["queue", "topic", "subscription", "customer", "trigger", "endpoint", "channel", "manager"] as const;
  return nouns
    .filter((noun) => totals[`${noun}s`] > 0)
    .map((noun) => pluralise(totals[`${noun}s`], noun))
    .join(" · ");
}

function Figures({ overview: { rates, totals } }: { overview: Data }): ReactNode {
  const perMinute = (perSecond: number): string => formatCompact(Math.round(perSecond * 60));
  const hint = "in the last minute";
  return (
    <Stats>
      <Stat label="Arrived" value={perMinute(rates.arrivedPerSecond)} hint={hint} />
      <Stat label="Consumed" value={perMinute(rates.consumedPerSecond)} hint={hint} />
      <Stat
        label="Failed attempts"
        value={perMinute(rates.failedPerSecond)}
        hint={hint}
        tone={rates.failedPerSecond > 0 ? "warning" : undefined}
      />
      <Stat label="Mean latency" value={rates.latencyMs === null ? "—" : formatDuration(rates.latencyMs)} hint={hint} />
      <Stat label="Waiting" value={formatCount(totals.depth)} hint="now" />
      <Stat
        label="Dead letters"
        value={formatCount(totals.deadLetters)}
        hint="now"
        tone={totals.deadLetters > 0 ? "danger" : undefined}
      />
    </Stats>
  );
}

function Summary({ overview, onGuide }: { overview: Data; onGuide: () => void }): ReactNode {
  const { totals, oldest } = overview;
  return (
    <>
      <PageHeader
        title="Overview"
        description={inventory(totals)}
        actions={
          <>
            <Button icon={Compass} onClick={onGuide}>
              Open the guide
            </Button>
            <ButtonLink href={paths.map} icon={Waypoints} className="max-sm:hidden">
              Map
            </ButtonLink>
          </>
        }
      />
      <Attention overview={overview} />
      <RecentRefusals />
      <Figures overview={overview} />
      <QueueCharts queue={{}} />
      {oldest.length > 0 && (
        <Section title="Longest waiting">
          <DataTable
            label="Queues with the oldest messages"
            columns={columns}
            rows={oldest}
            rowKey={({ name, manager }) => `${name}@${manager}`}
            rowHref={({ kind, name, manager }) => paths[kind](name, { manager })}
          />
        </Section>
      )}
    </>
  );
}

export function Overview(): ReactNode {
  const [{ guide }, setUrl] = useUrlState({ guide: "" });
  const query = useQuery(useTRPC().monitoring.overview.queryOptions({}, live));
  return (
    <>
      {!query.data && <PageHeader title="Overview" />}
      <QueryBoundary query={query}>
        {(overview) =>
          guide || (overview.totals.queues + overview.totals.topics === 0 && overview.attention.length === 0) ? (
            <FirstRun onBegin={() => setUrl({ guide: "1" })} />
          ) : (
            <Summary overview={overview} onGuide={() => setUrl({ guide: "1" }, "push")} />
          )
        }
      </QueryBoundary>
    </>
  );
}

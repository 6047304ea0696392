"use client";

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Ban, History, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { live, livePages } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { LoadMore } from "../ui/load-more.tsx";
import { ProgressBar } from "../ui/progress-bar.tsx";
import { qualifiedName } from "../ui/qualified-name.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { CriteriaTags } from "./criteria-tags.tsx";
import { jobKinds } from "./job-kinds.ts";
import { missedBy } from "./job-outcome.ts";
import type { QueueRef } from "./queue-data.ts";

type Job = Outputs["recovery"]["jobs"]["jobs"][number];

const statuses = {
  running: { tone: "accent", icon: LoaderCircle, children: "Running" },
  done: { tone: "success", children: "Done" },
  cancelled: { tone: "neutral", icon: Ban, children: "Cancelled" },
} as const;

const doneInPart = { tone: "warning", children: "Ended with skips" } as const;

function JobItem({ job }: { job: Job }): ReactNode {
  const { id, kind, queue, manager, status, done, skipped, total, exact, note, criteria, target, by, createdAt } = job;
  const cancel = useAction(useTRPC().recovery.cancel.mutationOptions(), {
    success: (ended) =>
      ended.status === "cancelled"
        ? `Job cancelled after ${pluralise(ended.done, "message")}`
        : "The job had already ended",
  });
  const missed = missedBy(job);
  const badge = status === "done" && skipped > 0 ? doneInPart : statuses[status];
  const title = `${jobKinds[kind].verb} of ${qualifiedName(queue, manager)}`;
  return (
    <li className="grid items-center gap-x-6 gap-y-2 px-4 py-3 md:grid-cols-[1fr_20rem]">
      <div className="wrap-anywhere min-w-0 space-y-1">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="font-medium">{title}</span>
          <StateBadge {...badge} />
          <span className="text-muted text-xs">
            <RelativeTime at={createdAt} /> by {by}
          </span>
        </p>
        <CriteriaTags criteria={{ ...criteria, target }} />
        {note && <p className="text-warning text-xs">{note}</p>}
      </div>
      <div className="flex items-center gap-3">
        <div className="flex-1 space-y-1.5 text-muted text-xs tabular-nums">
          <p>
            {formatCount(done)} of {!exact && "at least "}
            {formatCount(total)}
            {skipped > 0 && `, ${formatCount(skipped)} skipped`}
            {missed > 0 && `, ${formatCount(missed)} had moved on`}
          </p>
          <ProgressBar label={title} value={done + skipped + missed} max={total} tone={badge.tone} />
        </div>
        {status === "running" && (
          <Button changes size="sm" pending={cancel.pending} onClick={() => cancel.run({ id })}>
            Cancel job
          </Button>
        )}
      </div>
    </li>
  );
}

function JobCard({ title, jobs, actions }: { title: string; jobs: Job[]; actions?: ReactNode }): ReactNode {
  if (jobs.length === 0) return null;
  return (
    <Card flush title={title} actions={actions}>
      <ul className="divide-y">
        {jobs.map((job) => (
          <JobItem key={job.id} job={job} />
        ))}
      </ul>
    </Card>
  );
}

export function RunningJobs({ queue: { name, manager } }: { queue: QueueRef }): ReactNode {
  const { data } = useQuery(useTRPC().recovery.jobs.queryOptions({ queue: name, manager }, live));
  return <JobCard title="Running now" jobs={data?.jobs.filter(({ status }) => status === "running") ?? []} />;
}

const shownRedrives = 5;

/** Every running redrive, and the newest that have ended. The empty name is all managers. */
export function RecentRedrives({ manager }: { manager: string }): ReactNode {
  const { data } = useQuery(useTRPC().recovery.jobs.queryOptions({}, live));
  const redrives = data?.jobs.filter((job) => job.kind === "redrive" && (!manager || job.manager === manager)) ?? [];
  return (
    <JobCard
      title="Recent redrives"
      jobs={redrives.filter(({ status }, index) => status === "running" || index < shownRedrives)}
    />
  );
}

export function JobHistory({ queue: { name, manager } }: { queue: QueueRef }): ReactNode {
  const query = useInfiniteQuery(useTRPC().recovery.jobs.infiniteQueryOptions({ queue: name, manager }, livePages));
  return (
    <QueryBoundary query={query}>
      {({ pages }) => {
        const ended = pages.flatMap(({ jobs }) => jobs).filter(({ status }) => status !== "running");
        return ended.length > 0 ? (
          <JobCard title="Finished jobs" jobs={ended} actions={<LoadMore paging={query} />} />
        ) : (
          <EmptyState icon={History} title="No finished jobs">
            Purges, redrives and replays of this queue are listed here, with who started them and what they touched.
          </EmptyState>
        );
      }}
    </QueryBoundary>
  );
}

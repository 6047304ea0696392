"use client";

import { useQuery } from "@tanstack/react-query";
import { MailCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { RecentRedrives } from "../queues/jobs.tsx";
import { ManagerFilter } from "../queues/name-pickers.tsx";
import { StartJob } from "../queues/start-job.tsx";
import { Callout } from "../ui/callout.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Cause, type Chosen } from "./cause.tsx";

export function DeadLetters(): ReactNode {
  const [{ manager }, setUrl] = useUrlState({ manager: "" });
  const [job, setJob] = useState<Chosen | null>(null);
  const query = useQuery(useTRPC().browsing.deadLetters.queryOptions({ manager: manager || undefined }, live));
  return (
    <>
      <PageHeader
        title="Dead letters"
        description="Messages that could not be delivered, by cause. Mend the cause, then redrive them."
        actions={<ManagerFilter className="w-44!" value={manager} onChange={(manager) => setUrl({ manager })} />}
      />
      <QueryBoundary query={query}>
        {({ groups, depth, complete }) => (
          <>
            {!complete && (
              <Callout title={`These queues hold ${pluralise(depth, "message")}`}>
                The counts below are of the newest {formatCount(groups.reduce((sum, { count }) => sum + count, 0))} dead
                letters. A redrive takes all that have its cause.
              </Callout>
            )}
            {groups.length === 0 && (
              <EmptyState icon={MailCheck} title="No dead letters" curl={{ method: "GET", path: "/v1/dead-letters" }}>
                A message that runs out of retries, expires or cannot be placed is kept here with its reason, never
                dropped.
              </EmptyState>
            )}
            {[...Map.groupBy(groups, ({ reason }) => reason)].map(([reason, members]) => (
              <Cause key={reason} reason={reason} groups={members} onChoose={setJob} />
            ))}
          </>
        )}
      </QueryBoundary>
      <RecentRedrives manager={manager} />
      {job && (
        <StartJob
          kind={job.kind}
          queue={{ name: job.group.queue, manager: job.group.manager }}
          criteria={{ reason: job.group.reason, origin: job.group.origin }}
          onClose={() => setJob(null)}
        />
      )}
    </>
  );
}

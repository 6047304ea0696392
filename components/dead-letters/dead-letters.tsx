"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { MailCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { live, liveSlowly } from "../api/live.ts";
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
import { SearchInput } from "../ui/search-input.tsx";
import { Cause, type Chosen, Failures } from "./cause.tsx";

/** The most of each queue that the server counts. */
const DEEPEST = 100_000;

export function DeadLetters(): ReactNode {
  const [{ manager, subscription, customer }, setUrl] = useUrlState({ manager: "", subscription: "", customer: "" });
  const whose = { subscription: subscription || undefined, customer: customer || undefined };
  const [job, setJob] = useState<Chosen | null>(null);
  const { deadLetters } = useTRPC().browsing;
  const input = { manager: manager || undefined, ...whose };
  // The newest are counted at once. If there are more, a deeper count follows, and is refreshed less often.
  const quick = useQuery(deadLetters.queryOptions(input, { ...live, placeholderData: keepPreviousData }));
  const enabled = quick.data?.complete === false;
  const deep = useQuery(
    deadLetters.queryOptions({ ...input, newest: DEEPEST }, { enabled, refetchInterval: liveSlowly.refetchInterval }),
  );
  const narrowed = Boolean(subscription || customer);
  const query = enabled && deep.data ? deep : quick;
  return (
    <>
      <PageHeader
        title="Dead letters"
        description="Messages that could not be delivered, by cause. Mend the cause, then redrive them."
        actions={<ManagerFilter className="w-44!" value={manager} onChange={(manager) => setUrl({ manager })} />}
      />
      {(narrowed || query.data?.groups.some(({ subscriptions }) => subscriptions)) && (
        <search className="flex flex-wrap gap-2">
          <SearchInput
            label="Subscription"
            value={subscription}
            onChange={(subscription) => setUrl({ subscription })}
          />
          <SearchInput label="Customer" value={customer} onChange={(customer) => setUrl({ customer })} />
        </search>
      )}
      <QueryBoundary query={query}>
        {({ groups, depth, complete }) => (
          <>
            {!complete && (
              <Callout title={`These queues hold ${pluralise(depth, "message")}`}>
                The rows below cover the newest {formatCount(groups.reduce((sum, { count }) => sum + count, 0))} dead
                letters.{" "}
                {query === quick && deep.isFetching
                  ? "Older ones are being counted."
                  : "Older causes appear as these are dealt with."}{" "}
                A redrive or purge counts again, and takes all that have its row's cause.
              </Callout>
            )}
            {groups.length === 0 && (
              <EmptyState
                icon={MailCheck}
                title={narrowed ? `No dead letters for ${subscription || customer}` : "No dead letters"}
                curl={{ method: "GET", path: "/v1/dead-letters" }}
              >
                A message that runs out of retries, expires or cannot be placed is kept here with its reason, never
                dropped.
              </EmptyState>
            )}
            {[...Map.groupBy(groups, ({ reason }) => reason)].map(([reason, members]) => (
              <Cause key={reason} reason={reason} groups={members} whose={whose} onChoose={setJob} />
            ))}
          </>
        )}
      </QueryBoundary>
      <RecentRedrives manager={manager} />
      {job && (
        <StartJob
          kind={job.kind}
          queue={{ name: job.group.queue, manager: job.group.manager }}
          criteria={{
            reason: job.group.reason,
            origin: job.group.origin || undefined,
            cause: job.group.cause,
            ...whose,
          }}
          needsTarget={job.kind === "redrive" && job.group.originDeleted}
          onClose={() => setJob(null)}
        >
          <div>
            <Failures group={job.group} />
          </div>
        </StartJob>
      )}
    </>
  );
}

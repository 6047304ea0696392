"use client";

import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { type Outputs, useTRPCClient } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyList } from "../ui/empty-state.tsx";
import { formatBytes, pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { Excerpt } from "./excerpt.tsx";
import { MessageLink } from "./links.tsx";
import { type BrowsedMessage, isWaitingState, stateLookOf } from "./message-states.ts";
import { describeProgress, isDeep, rowsAtATime } from "./search-progress.ts";
import { Sentence } from "./sentence.tsx";
import { messageKey, type OngoingSearch, type SearchQuery, useOngoingSearch } from "./use-ongoing-search.ts";

function isDeadLetter({ deadLetter, state }: BrowsedMessage): boolean {
  return deadLetter !== undefined && isWaitingState(state);
}

function stateOf(message: BrowsedMessage): ReactNode {
  const { label, tone } = stateLookOf(message);
  return <StateBadge tone={tone}>{label}</StateBadge>;
}

function noteOf(message: BrowsedMessage): ReactNode {
  const { id, label, parentId, deadLetter, why, until, copies } = message;
  if (message.class === "report" && parentId) return <MessageLink id={parentId}>Timeline of its message</MessageLink>;
  const note = deadLetter?.detail ?? why ?? copies?.summary;
  if (!note) return label && <span className="font-mono text-xs">{id}</span>;
  return (
    <>
      <Sentence>{note}</Sentence>{" "}
      {until && !note.includes(until) && (
        <>
          Due <RelativeTime at={until} />.
        </>
      )}
    </>
  );
}

const place: Column<BrowsedMessage> = {
  header: "Queue",
  hideBelow: "md",
  className: "sm:max-w-44!",
  cell: ({ queue, manager }) => `${queue}@${manager}`,
};

/** Tells one message's copies apart. */
function Whose({ message: { subscription, customer, group } }: { message: BrowsedMessage }): ReactNode {
  const whom = customer === "*" ? "all customers" : customer;
  const text = subscription ? `Copy for ${subscription}${group ? `, group ${group}` : ""}` : whom && `For ${whom}`;
  return (
    text && (
      <span className="block truncate font-normal text-muted text-xs" title={text}>
        {text}
      </span>
    )
  );
}

const first: Column<BrowsedMessage> = {
  header: "Message",
  className: "w-2/5 sm:max-w-0!",
  cell: (message) => (
    <>
      <span className="block truncate">
        {message.label || <span className="font-mono font-normal text-xs">{message.id}</span>}
      </span>
      <span className="block truncate font-normal text-muted text-xs">
        <Excerpt message={message} />
      </span>
      <Whose message={message} />
    </>
  ),
};

const rest: Column<BrowsedMessage>[] = [
  { header: "State", cell: stateOf },
  { header: "Details", hideBelow: "xl", className: "w-1/4 text-muted sm:max-w-0", cell: noteOf },
  { header: "Priority", align: "right", hideBelow: "md", cell: ({ priority }) => priority },
  { header: "Size", align: "right", hideBelow: "md", cell: ({ size }) => formatBytes(size) },
  { header: "Since", align: "right", cell: ({ arrivedAt, endedAt }) => <RelativeTime at={endedAt ?? arrivedAt} /> },
];

function RedriveSelected({ messages, onDone }: { messages: BrowsedMessage[]; onDone: () => void }): ReactNode {
  const api = useTRPCClient();
  // Copies of a message share its id, so a redrive names the subscription, or it would take the other copies too.
  async function redriveEach(ticked: BrowsedMessage[]): Promise<Outputs["recovery"]["redriveList"]> {
    const results = [];
    for (const [subscription, own] of Map.groupBy(ticked, (it) => it.subscription))
      results.push(await api.recovery.redriveList.mutate({ ids: own.map(({ id }) => id), subscription }));
    return {
      redriven: results.reduce((sum, { redriven }) => sum + redriven, 0),
      refused: results.flatMap(({ refused }) => refused),
    };
  }
  const redrive = useAction(
    { mutationFn: redriveEach },
    {
      onSuccess: ({ redriven, refused: [first], refused }) => {
        if (redriven > 0) toast.success(`Redrove ${pluralise(redriven, "message")}`);
        if (first) toast.error(`${pluralise(refused.length, "message")} stayed. ${first.message}`);
        onDone();
      },
    },
  );
  return (
    <Button
      size="sm"
      variant="primary"
      icon={RotateCcw}
      pending={redrive.pending}
      onClick={() => redrive.run(messages)}
    >
      Redrive {pluralise(messages.length, "message")}
    </Button>
  );
}

/** How far a search has come, with buttons to stop or repeat it. A cheap search refreshes itself, and shows none. */
function Progress({ search, query }: { search: OngoingSearch; query: SearchQuery }): ReactNode {
  const { phase, pages, stop, goOn } = search;
  if (!isDeep(pages)) return null;
  const again = phase === "finished" || phase === "paused";
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted">
      <p role="status" className="min-w-0">
        <Sentence>{describeProgress(phase, pages)}</Sentence>
      </p>
      <Button
        size="sm"
        pending={again && query.isRefetching}
        onClick={again ? () => query.refetch() : phase === "stopped" ? goOn : stop}
      >
        {again ? "Search again" : phase === "stopped" ? "Go on" : "Stop"}
      </Button>
    </div>
  );
}

interface MessageTableProps {
  query: SearchQuery;
  /** Adds a column with each message's queue. */
  acrossQueues?: boolean;
  empty?: ReactNode;
}

/** Give it a React `key` that changes with the search, so that a stop or a selection does not outlive that search. */
export function MessageTable({ query, acrossQueues, empty }: MessageTableProps): ReactNode {
  const search = useOngoingSearch(query, "", rowsAtATime);
  const { messages, phase } = search;
  const none = (
    <EmptyList>{phase === "finished" ? "No message matches these filters." : "Nothing found so far."}</EmptyList>
  );
  return (
    <QueryBoundary query={query}>
      {() => (
        <>
          <Progress search={search} query={query} />
          <DataTable
            label="Messages"
            columns={acrossQueues ? [first, place, ...rest] : [first, ...rest]}
            rows={messages}
            rowKey={messageKey}
            rowHref={({ id, subscription }) => paths.message(id, { subscription })}
            paging={{
              hasNextPage: phase === "paused" || (phase === "searching" && messages.length >= rowsAtATime),
              isFetchingNextPage: phase === "searching",
              fetchNextPage: search.goOn,
            }}
            bulkActions={
              messages.some(isDeadLetter)
                ? (ticked, clear) => <RedriveSelected messages={ticked} onDone={clear} />
                : undefined
            }
            empty={(phase === "finished" && empty) || none}
          />
        </>
      )}
    </QueryBoundary>
  );
}

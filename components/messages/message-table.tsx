"use client";

import { RotateCcw } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { toast } from "sonner";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { reasonLabel } from "../dead-letters/reasons.ts";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatBytes, pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { MessageLink } from "./links.tsx";
import { type BrowsedMessage, isWaitingState, messageStates } from "./message-states.ts";

function isDeadLetter({ deadLetter, state }: BrowsedMessage): boolean {
  return deadLetter !== undefined && isWaitingState(state);
}

function stateOf(message: BrowsedMessage): ReactNode {
  const { label, tone } = messageStates[message.state];
  return message.deadLetter && message.state === "ready" ? (
    <StateBadge tone="danger">{reasonLabel(message.deadLetter.reason)}</StateBadge>
  ) : (
    <StateBadge tone={tone}>{label}</StateBadge>
  );
}

function noteOf(message: BrowsedMessage): ReactNode {
  const { id, label, parentId, deadLetter, why, until } = message;
  if (message.class === "report" && parentId) return <MessageLink id={parentId}>Timeline of its message</MessageLink>;
  if (!deadLetter && !why) return label && <span className="font-mono text-xs">{id}</span>;
  return (
    <>
      {deadLetter?.detail ?? why}{" "}
      {until && (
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
  cell: ({ queue, manager }) => `${queue}@${manager}`,
};

const first: Column<BrowsedMessage> = {
  header: "Message",
  cell: ({ id, label }) => label || <span className="font-mono font-normal text-xs">{id}</span>,
};

const rest: Column<BrowsedMessage>[] = [
  { header: "State", cell: stateOf },
  { header: "Details", hideBelow: "xl", className: "w-1/3 text-muted sm:max-w-0", cell: noteOf },
  { header: "Priority", align: "right", hideBelow: "md", cell: ({ priority }) => priority },
  { header: "Size", align: "right", hideBelow: "md", cell: ({ size }) => formatBytes(size) },
  { header: "Since", align: "right", cell: ({ arrivedAt, endedAt }) => <RelativeTime at={endedAt ?? arrivedAt} /> },
];

function RedriveSelected({ ids, onDone }: { ids: string[]; onDone: () => void }): ReactNode {
  const redrive = useAction(useTRPC().recovery.redriveList.mutationOptions(), {
    onSuccess: ({ redriven, refused: [first], refused }) => {
      if (redriven > 0) toast.success(`Redrove ${pluralise(redriven, "message")}`);
      if (first) toast.error(`${pluralise(refused.length, "message")} stayed. ${first.message}`);
      onDone();
    },
  });
  return (
    <Button size="sm" variant="primary" icon={RotateCcw} pending={redrive.pending} onClick={() => redrive.run({ ids })}>
      Redrive {pluralise(ids.length, "message")}
    </Button>
  );
}

interface MessageTableProps {
  query: ComponentProps<typeof QueryBoundary<{ pages: { messages: BrowsedMessage[] }[] }>>["query"] &
    NonNullable<ComponentProps<typeof DataTable>["paging"]>;
  /** Adds a column with each message's queue. */
  acrossQueues?: boolean;
  empty?: ReactNode;
}

export function MessageTable({ query, acrossQueues, empty }: MessageTableProps): ReactNode {
  const rowKey = ({ id, queue, manager, arrivedAt, endedAt }: BrowsedMessage): string =>
    `${id} on ${queue}@${manager}, ${endedAt ?? arrivedAt}`;
  return (
    <QueryBoundary query={query}>
      {({ pages }) => {
        // A message that moves between two pages' reads is in both.
        const rows = [...new Map(pages.flatMap(({ messages }) => messages).map((row) => [rowKey(row), row])).values()];
        return (
          <DataTable
            label="Messages"
            columns={acrossQueues ? [first, place, ...rest] : [first, ...rest]}
            rows={rows}
            rowKey={rowKey}
            rowHref={({ id }) => paths.message(id)}
            paging={query}
            bulkActions={
              rows.some(isDeadLetter)
                ? (ticked, clear) => <RedriveSelected ids={ticked.map(({ id }) => id)} onDone={clear} />
                : undefined
            }
            empty={
              empty ?? (
                <p className="rounded-lg border bg-surface px-4 py-10 text-center text-muted">
                  No message matches these filters.
                </p>
              )
            }
          />
        );
      }}
    </QueryBoundary>
  );
}

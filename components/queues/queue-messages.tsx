"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Eraser, History, Inbox, RotateCcw, Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { MessageFilters } from "../messages/message-filters.tsx";
import { isWaitingState } from "../messages/message-states.ts";
import { MessageTable } from "../messages/message-table.tsx";
import { messageIdIn, useMessageSearch } from "../messages/use-message-search.ts";
import { searchPages } from "../messages/use-ongoing-search.ts";
import { withQuery } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { type JobKind, jobKinds } from "./job-kinds.ts";
import { type Queue, refOf } from "./queue-data.ts";
import { StartJob } from "./start-job.tsx";

export function QueueMessages({ queue }: { queue: Pick<Queue, "name" | "manager" | "type"> }): ReactNode {
  const [, setUrl] = useUrlState({ send: "" });
  const [job, setJob] = useState<JobKind | null>(null);
  const { search, narrowed } = useMessageSearch();
  const query = useInfiniteQuery(
    useTRPC().browsing.peek.infiniteQueryOptions(
      { ...refOf(queue), ...search, bodies: false, bodyStarts: true },
      searchPages,
    ),
  );
  const { id, state, ...criteria } = search;
  const found = query.data?.pages.flatMap(({ messages }) => messages) ?? [];
  const text = criteria.text?.toLowerCase() ?? "";
  // A UUID is a message's id only if there is such a message. Otherwise it is text like any other.
  const byId = id ?? messageIdIn(text) ?? found.find((it) => text.replaceAll("-", "").includes(it.id.slice(4)))?.id;
  const broad = state === "any" || state === "waiting" || state === "retained";
  const waiting = found.filter((message) => isWaitingState(message.state));
  // A job cannot be limited to an id, and only a purge to one state. So none is offered that would touch more than
  // the list shows.
  const offered = [
    { kind: "redrive", icon: RotateCcw, when: broad && waiting.some(({ deadLetter }) => deadLetter) },
    {
      kind: "replay",
      icon: History,
      when:
        narrowed &&
        broad &&
        (queue.type === "local" || queue.type === "topic") &&
        !criteria.reason &&
        !criteria.origin &&
        !criteria.cause &&
        found.length > waiting.length,
    },
    { kind: "purge", icon: Eraser, when: narrowed && waiting.length > 0 },
  ] as const;
  const noun = queue.type === "topic" ? "topic" : "queue";
  const path = withQuery(`/v1/${noun}s/${encodeURIComponent(queue.name)}/messages`, { manager: queue.manager });
  const none = (
    <EmptyState
      icon={Inbox}
      title="No messages"
      curl={{ method: "POST", path, body: { total: 120 } }}
      action={
        <Button changes icon={Send} onClick={() => setUrl({ send: "1" })}>
          {noun === "topic" ? "Publish" : "Send"} the first
        </Button>
      }
    >
      Waiting messages are listed here, and the others for as long as the {noun} retains them.
    </EmptyState>
  );
  return (
    <>
      <MessageFilters>
        {offered.map(
          ({ kind, icon, when }) =>
            when &&
            !byId && (
              <Button changes key={kind} icon={icon} onClick={() => setJob(kind)}>
                {jobKinds[kind].verb} {narrowed ? "matching" : "all"}
              </Button>
            ),
        )}
      </MessageFilters>
      <MessageTable key={JSON.stringify(search)} query={query} empty={narrowed ? undefined : none} />
      {job && (
        <StartJob
          kind={job}
          queue={queue}
          onTopic={noun === "topic"}
          criteria={{ ...criteria, ...(isWaitingState(state) && { state }) }}
          onClose={() => setJob(null)}
        />
      )}
    </>
  );
}

"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Eraser, Inbox } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { paths } from "../shell/paths.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { type ErasedKeys, EraseMessages } from "./erase-messages.tsx";
import { MessageFilters } from "./message-filters.tsx";
import { MessageTable } from "./message-table.tsx";
import { OtherFinds } from "./other-finds.tsx";
import { useMessageSearch } from "./use-message-search.ts";
import { searchPages } from "./use-ongoing-search.ts";

export function FindMessages(): ReactNode {
  const { search, narrowed } = useMessageSearch();
  const { group, correlationId } = search;
  const [erasing, setErasing] = useState<ErasedKeys | null>(null);
  const query = useInfiniteQuery(
    useTRPC().browsing.search.infiniteQueryOptions({ ...search, bodies: false, bodyStarts: true }, searchPages),
  );
  const none = (
    <EmptyState
      icon={Inbox}
      title="No messages yet"
      action={<ButtonLink href={paths.queues}>Choose a queue</ButtonLink>}
    >
      Send one to a queue, and it appears here with its timeline.
    </EmptyState>
  );
  return (
    <>
      <PageHeader
        title="Messages"
        breadcrumb={[{ label: "Queues", href: paths.queues }]}
        description="In every queue and topic, the newest first."
      />
      <MessageFilters>
        {(group || correlationId) && (
          <Button changes icon={Eraser} onClick={() => setErasing({ group, correlationId })}>
            Erase this {group ? "group" : "correlation id"}
          </Button>
        )}
      </MessageFilters>
      {search.text && <OtherFinds text={search.text} />}
      <MessageTable acrossQueues key={JSON.stringify(search)} query={query} empty={narrowed ? undefined : none} />
      {erasing && <EraseMessages keys={erasing} onClose={() => setErasing(null)} />}
    </>
  );
}

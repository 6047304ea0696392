"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { paths } from "../shell/paths.ts";
import { allCopies } from "../timeline/copies-card.tsx";
import { levelTones } from "../timeline/step-look.ts";
import type { Timeline } from "../timeline/timeline-data.ts";
import { TimelineView } from "../timeline/timeline-view.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge, Tag } from "../ui/state-badge.tsx";
import { CauseBanners } from "./cause-banners.tsx";
import { EraseMenu } from "./erase-menu.tsx";
import { MessageContent } from "./message-content.tsx";

const queues = { label: "Queues", href: paths.queues };
const topics = { label: "Topics", href: paths.topics };

/** Each refresh reads the whole history, about 1 KB an event, counts copies and explains rules from the body, so a large one is refreshed less often. */
function refreshMs(timeline: Timeline | undefined): number {
  const copies = timeline?.copies.reduce((sum, { total }) => sum + total, 0) ?? 0;
  const load = timeline ? timeline.events.length / 250 + timeline.message.size / 2 ** 21 + copies / 10_000 : 0;
  return live.refetchInterval * (0.5 + load);
}

function Header({ timeline }: { timeline: Timeline }): ReactNode {
  const { message } = timeline;
  const { id, label, queue, manager, sentAt } = message;
  const [gravest] = timeline.causes;
  const onTopic = timeline.copies.some((it) => it.topic === queue && it.manager === manager);
  const place = { label: queue, href: paths[onTopic ? "topic" : "queue"](queue, { manager }) };
  return (
    <PageHeader
      title={label || "Message"}
      breadcrumb={queue ? [onTopic ? topics : queues, place] : [queues]}
      badges={
        <>
          {gravest && <StateBadge tone={levelTones[gravest.level]}>{gravest.title}</StateBadge>}
          {message.class !== "normal" && <Tag>{message.class}</Tag>}
          {message.trace && <Tag>traced</Tag>}
        </>
      }
      description={
        <span className="flex flex-wrap items-center gap-x-1.5">
          <span className="font-mono text-xs">{id}</span>
          <CopyButton text={id} label="message id" />
          <span>
            sent <RelativeTime at={sentAt} />
          </span>
        </span>
      }
      actions={<EraseMenu message={message} />}
    />
  );
}

export function MessagePage({ id }: { id: string }): ReactNode {
  const [{ subscription, customer }] = useUrlState(allCopies);
  const query = useQuery(
    useTRPC().tracing.timeline.queryOptions(
      { id, body: false, subscription: subscription || undefined, customer: customer || undefined },
      { refetchInterval: ({ state }) => refreshMs(state.data), placeholderData: keepPreviousData },
    ),
  );
  return (
    <>
      {query.data ? <Header timeline={query.data} /> : <PageHeader title="Message" breadcrumb={[queues]} />}
      <QueryBoundary query={query}>
        {(timeline) => (
          <>
            {timeline.reportOf && (
              <Callout
                title="This is a report about another message"
                action={
                  <ButtonLink size="sm" variant="primary" href={paths.message(timeline.reportOf)}>
                    Open its timeline
                  </ButtonLink>
                }
              />
            )}
            <CauseBanners timeline={timeline} />
            <TimelineView timeline={timeline} now={query.dataUpdatedAt}>
              <MessageContent message={timeline.message} />
            </TimelineView>
          </>
        )}
      </QueryBoundary>
    </>
  );
}

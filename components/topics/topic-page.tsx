"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { managerCrumbs } from "../managers/manager-crumbs.ts";
import { JobHistory, RunningJobs } from "../queues/jobs.tsx";
import { QueueCharts } from "../queues/queue-charts.tsx";
import { QueueMessages } from "../queues/queue-messages.tsx";
import { ObjectRefusals } from "../refusals/object-refusals.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { Subscriptions } from "../subscriptions/subscription-list.tsx";
import { formatCount } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Stat, Stats } from "../ui/stat.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { HowToPublish } from "./how-to-publish.tsx";
import { TopicActions } from "./topic-actions.tsx";
import type { Topic } from "./topic-data.ts";
import { TopicLabels } from "./topic-labels.tsx";
import { TopicSettings } from "./topic-settings.tsx";

function Figures({ topic: { depth, totals } }: { topic: Topic }): ReactNode {
  const { published, delivered, failedAttempts, deadLettered } = totals;
  return (
    <Stats>
      <Stat label="Published" value={formatCount(published)} hint="in all" />
      <Stat label="Waiting" value={formatCount(depth)} hint="now, for all subscriptions" />
      <Stat label="Delivered" value={formatCount(delivered)} hint="copies, to webhooks" />
      <Stat label="Failed attempts" value={formatCount(failedAttempts)} hint="in all" />
      <Stat label="Dead-lettered" value={formatCount(deadLettered)} hint="in all" />
    </Stats>
  );
}

function Details({ topic }: { topic: Topic }): ReactNode {
  const { name, manager, subscriptions, labels } = topic;
  return (
    <>
      <Figures topic={topic} />
      <RunningJobs queue={topic} />
      <Tabs
        label="Topic"
        tabs={[
          {
            value: "subscriptions",
            label: "Subscriptions",
            count: subscriptions,
            content: <Subscriptions of={{ topic: name, manager }} />,
          },
          { value: "publishing", label: "How to publish", content: <HowToPublish topic={topic} /> },
          { value: "labels", label: "Labels", count: labels.length, content: <TopicLabels topic={topic} /> },
          { value: "messages", label: "Messages", content: <QueueMessages queue={{ name, manager, type: "topic" }} /> },
          { value: "charts", label: "Charts", content: <QueueCharts queue={topic} /> },
          { value: "jobs", label: "Jobs", content: <JobHistory queue={topic} /> },
          {
            value: "refusals",
            label: "Refused requests",
            content: <ObjectRefusals filter={{ queue: name, manager }} />,
          },
          { value: "settings", label: "Settings", content: <TopicSettings topic={topic} /> },
          changesTab("topic", topic),
        ]}
      />
    </>
  );
}

export function TopicPage({ name }: { name: string }): ReactNode {
  const [{ manager }] = useUrlState({ manager: defaultManager });
  const query = useQuery(useTRPC().topics.get.queryOptions({ name, manager }, live));
  const { data: topic } = query;
  return (
    <>
      <PageHeader
        title={name}
        subject={topic && { kind: "topic", name, manager }}
        breadcrumb={managerCrumbs("Topics", paths.topics, manager)}
        description={topic?.description}
        actions={topic && <TopicActions topic={topic} />}
      />
      <QueryBoundary query={query}>{(topic) => <Details key={`${name}@${manager}`} topic={topic} />}</QueryBoundary>
    </>
  );
}

"use client";

import { useQuery } from "@tanstack/react-query";
import { Route } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { managerCrumbs } from "../managers/manager-crumbs.ts";
import { ObjectRefusals } from "../refusals/object-refusals.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { JobHistory, RunningJobs } from "./jobs.tsx";
import { QueueActions } from "./queue-actions.tsx";
import { QueueCharts } from "./queue-charts.tsx";
import { destinationOf, holdsMessages, type Queue, queueTypes } from "./queue-data.ts";
import { QueueFigures } from "./queue-figures.tsx";
import { QueueMessages } from "./queue-messages.tsx";
import { QueueSettings } from "./queue-settings.tsx";
import { QueueTriggers } from "./queue-triggers.tsx";
import { SqsForm } from "./sqs-form.tsx";
import { TriggeringForm } from "./triggering-form.tsx";
import { TriggeringStatus } from "./triggering-status.tsx";

function QueueTabs({ queue }: { queue: Queue }): ReactNode {
  const remote = queue.type === "remote";
  const watchable = queue.type === "local" || queue.remoteQueue !== null;
  const route = (
    <EmptyState icon={Route} title={`Leads to ${destinationOf(queue)}`}>
      A remote queue holds nothing itself: its messages wait on a transmission queue. Probe the route to see each hop.
    </EmptyState>
  );
  const triggering = (
    <div className="grid items-start gap-4 xl:grid-cols-2">
      {queue.triggering && <TriggeringStatus queue={queue} />}
      <TriggeringForm queue={queue} />
    </div>
  );
  const refusals = <ObjectRefusals filter={{ queue: queue.name, manager: queue.manager }} />;
  const tabs = [
    remote && { value: "route", label: "Route", content: route },
    !remote && { value: "messages", label: "Messages", content: <QueueMessages queue={queue} /> },
    !remote && { value: "charts", label: "Charts", content: <QueueCharts queue={queue} /> },
    watchable && { value: "triggers", label: "Triggers", content: <QueueTriggers queue={queue} /> },
    holdsMessages(queue) && { value: "triggering", label: "Triggering", content: triggering },
    !remote && { value: "jobs", label: "Jobs", content: <JobHistory queue={queue} /> },
    { value: "refusals", label: "Refused requests", content: refusals },
    { value: "settings", label: "Settings", content: <QueueSettings queue={queue} /> },
    queue.type === "local" &&
      queue.sqsUrl !== null && { value: "sqs", label: "SQS", content: <SqsForm queue={queue} url={queue.sqsUrl} /> },
    changesTab("queue", queue),
  ];
  return (
    <>
      {!remote && <QueueFigures queue={queue} />}
      {!remote && <RunningJobs queue={queue} />}
      <Tabs label="Queue" tabs={tabs.filter((tab) => tab !== false)} />
    </>
  );
}

export function QueuePage({ name }: { name: string }): ReactNode {
  const [{ manager }] = useUrlState({ manager: defaultManager });
  const query = useQuery(useTRPC().queues.get.queryOptions({ name, manager }, live));
  const router = useRouter();
  // A source, a forward or an alias knows only a name, so its link comes here even if that is a topic's.
  const isTopic = query.data?.type === "topic" && query.isFetchedAfterMount;
  useEffect(() => {
    if (isTopic) router.replace(paths.topic(name) + location.search);
  }, [isTopic, name, router]);
  const queue = query.data?.type === "topic" ? undefined : query.data;
  const badges = queue && (
    <>
      <Tag>{[queueTypes[queue.type].label, destinationOf(queue)].filter(Boolean).join(" → ")}</Tag>
      {queue.serialized && <Tag>Serialized</Tag>}
    </>
  );
  return (
    <>
      <PageHeader
        title={name}
        subject={queue && { kind: "queue", name, manager }}
        breadcrumb={managerCrumbs("Queues", paths.queues, manager)}
        badges={badges}
        description={queue?.description}
        actions={queue && <QueueActions queue={queue} />}
      />
      <QueryBoundary query={{ ...query, data: queue }}>
        {(queue) => <QueueTabs key={`${name}@${manager}`} queue={queue} />}
      </QueryBoundary>
    </>
  );
}

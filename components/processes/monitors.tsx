"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { NameLink } from "../messages/links.tsx";
import { defaultManager } from "../shell/paths.ts";
import { Callout } from "../ui/callout.tsx";
import { Card, Section } from "../ui/card.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { pluralise } from "../ui/format.ts";
import { NameLinks } from "../ui/name-links.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { useOrigin } from "../ui/use-origin.ts";

type Listing = Outputs["triggering"]["monitors"];

const columns: Column<Listing["monitors"][number]>[] = [
  { header: "Host", className: "font-medium", cell: ({ host }) => host },
  {
    header: "Initiation queue",
    cell: ({ initiationQueue, manager }) => <NameLink kind="queue" name={initiationQueue} manager={manager} />,
  },
  { header: "Manager", hideBelow: "md", cell: ({ manager }) => manager },
  { header: "Running", align: "right", cell: ({ running, concurrency }) => `${running} of ${concurrency}` },
  {
    header: "Connected",
    align: "right",
    hideBelow: "sm",
    cell: ({ connectedAt }) => <RelativeTime at={connectedAt} />,
  },
  { header: "Last seen", align: "right", hideBelow: "sm", cell: ({ seenAt }) => <RelativeTime at={seenAt} /> },
];

function MonitorCommand({ queue, manager = defaultManager }: { queue: string; manager?: string }): ReactNode {
  const where = manager === defaultManager ? queue : `${queue} --manager ${manager}`;
  return <CodeBlock label="command" code={`SIGNALBOX_URL=${useOrigin()} signalbox monitor ${where} --allow PROGRAM`} />;
}

function Unmonitored({ name, manager, queues, triggers, waiting }: Listing["unmonitored"][number]): ReactNode {
  const users = [
    ...queues.map((name) => ({ kind: "queue" as const, name, manager })),
    ...triggers.map((name) => ({ kind: "trigger" as const, name, manager })),
  ];
  return (
    <Callout tone="warning" title={`No monitor serves ${name}`}>
      <p className="mb-2">
        Needed by <NameLinks to={users} />, with {pluralise(waiting, "message")} waiting. Start one where the program
        is, with SIGNALBOX_TOKEN set:
      </p>
      <MonitorCommand queue={name} manager={manager} />
    </Callout>
  );
}

/** Without a manager, those of all managers. */
export function Monitors({ manager }: { manager: string | undefined }): ReactNode {
  const query = useQuery(useTRPC().triggering.monitors.queryOptions({ manager }, live));
  const none = (
    <Card>
      <p className="text-muted">
        None is connected. Endpoints need none. To run programs, start one with a token in SIGNALBOX_TOKEN that may
        receive from its initiation queue:
      </p>
      <MonitorCommand queue="QUEUE" manager={manager} />
    </Card>
  );
  return (
    <Section
      title="Connected monitors"
      description="A monitor runs on your own machine, and starts the programs that it allows."
    >
      <QueryBoundary query={query}>
        {({ monitors, unmonitored }) => (
          <>
            {unmonitored.map((queue) => (
              <Unmonitored key={`${queue.name}@${queue.manager}`} {...queue} />
            ))}
            {(monitors.length > 0 || unmonitored.length === 0) && (
              <DataTable label="Monitors" columns={columns} rows={monitors} rowKey={({ id }) => id} empty={none} />
            )}
          </>
        )}
      </QueryBoundary>
    </Section>
  );
}

"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { managerCrumbs } from "../managers/manager-crumbs.ts";
import { defaultManager, paths } from "../shell/paths.ts";
import { Card } from "../ui/card.tsx";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { pluralise } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Monitors } from "./monitors.tsx";
import { kindOf, type Process, ProcessForm, processKinds } from "./process-form.tsx";

function Details({ process }: { process: Process }): ReactNode {
  const { queues, manager, program } = process;
  return (
    <>
      <div className="grid items-start gap-4 xl:grid-cols-[2fr_1fr]">
        <Card title="What it starts">
          <ProcessForm process={process} manager={manager} />
        </Card>
        <Card flush title="Queues that use it">
          {queues.length === 0 && <p className="p-4 text-muted">None yet. Name it on a queue's Triggering tab.</p>}
          <ul className="divide-y empty:hidden">
            {queues.map((queue) => (
              <li key={queue} className="wrap-anywhere px-4 py-2.5">
                <Link href={paths.queue(queue, { manager, tab: "triggering" })} prefetch={false} className="link">
                  {queue}
                </Link>
              </li>
            ))}
          </ul>
        </Card>
      </div>
      {program && <Monitors manager={manager} />}
    </>
  );
}

export function ProcessPage({ name }: { name: string }): ReactNode {
  const trpc = useTRPC();
  const router = useRouter();
  const [{ manager }] = useUrlState({ manager: defaultManager });
  const query = useQuery(trpc.processes.get.queryOptions({ name, manager }, live));
  const { data: process } = query;
  const remove = useAction(trpc.processes.delete.mutationOptions(), {
    success: "Process deleted",
    onSuccess: () => router.push(paths.processes),
  });
  const consequence = `It is named by ${pluralise(process?.queues.length ?? 0, "queue")}. A queue that names it stops firing until it is made again.`;
  return (
    <>
      <PageHeader
        title={name}
        breadcrumb={managerCrumbs("Processes", paths.processes, manager)}
        badges={process && <Tag>{processKinds[kindOf(process)].label}</Tag>}
        description={process?.description}
        actions={
          process && (
            <DeleteMenu
              noun="process"
              name={name}
              consequence={consequence}
              onDelete={() => remove.submit({ name, manager, ifMatch: process.etag })}
            />
          )
        }
      />
      <QueryBoundary query={query}>
        {(process) => (
          <Tabs
            key={`${name}@${manager}`}
            label="Process"
            tabs={[
              { value: "settings", label: "Settings", content: <Details process={process} /> },
              changesTab("process", process),
            ]}
          />
        )}
      </QueryBoundary>
    </>
  );
}

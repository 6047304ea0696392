"use client";

import { useQuery } from "@tanstack/react-query";
import { BookOpen, FileUp, Layers, Users } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { paths } from "../shell/paths.ts";
import { Card } from "../ui/card.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { guidePrefix } from "./guide-objects.ts";
import { GuideSteps } from "./guide-steps.tsx";

const otherWays = [
  { icon: Layers, title: "Make your own queue", text: "Skip the guide.", href: paths.queues },
  { icon: FileUp, title: "Import", text: "An MQSC script or a YAML file.", href: paths.import },
  { icon: BookOpen, title: "Read the API reference", text: "Every call, with an example.", href: paths.reference },
  { icon: Users, title: "Invite your team", text: "Members, roles and API tokens.", href: paths.settings },
];

/** `onBegin` keeps the guide open once the tenant is no longer empty. */
export function FirstRun({ onBegin }: { onBegin: () => void }): ReactNode {
  const trpc = useTRPC();
  const existing = useQuery(trpc.monitoring.search.queryOptions({ text: guidePrefix, limit: 100 }, live));
  const inbox = useQuery(trpc.inbox.url.queryOptions({ failFirst: 1 }));
  return (
    <>
      <PageHeader
        title="Welcome to Signalbox"
        description="Five steps from nothing to a delivered webhook. You need no server of your own."
      />
      <QueryBoundary query={inbox}>
        {({ url }) => (
          <QueryBoundary query={existing}>
            {({ results }) => (
              <div className="grid items-start gap-4 xl:grid-cols-[1fr_20rem]">
                <GuideSteps existing={results} inboxUrl={url} onBegin={onBegin} />
                <Card flush title="Other ways to begin">
                  <div className="divide-y">
                    {otherWays.map(({ icon: Icon, title, text, href }) => (
                      <Link key={href} href={href} className="-outline-offset-2 flex gap-3 px-4 py-3 hover:bg-subtle">
                        <Icon className="mt-0.5 text-muted" />
                        <span>
                          <span className="block font-medium">{title}</span>
                          <span className="text-muted">{text}</span>
                        </span>
                      </Link>
                    ))}
                  </div>
                </Card>
              </div>
            )}
          </QueryBoundary>
        )}
      </QueryBoundary>
    </>
  );
}

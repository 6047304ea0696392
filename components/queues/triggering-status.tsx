"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { MessageLink, NameLink } from "../messages/links.tsx";
import { Sentence } from "../messages/sentence.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { type Queue, refOf } from "./queue-data.ts";

const conditionNames: Record<Outputs["triggering"]["status"]["conditions"][number]["name"], string> = {
  enabled: "Triggering is on",
  count: "Enough messages wait",
  notOpenForInput: "Nobody is reading",
  receivable: "Receives are allowed",
  process: "There is something to start",
  initiationQueue: "The initiation queue takes messages",
  monitor: "A monitor is listening",
  armed: "It is armed",
};

export function TriggeringStatus({ queue }: { queue: Queue }): ReactNode {
  const trpc = useTRPC();
  const query = useQuery(trpc.triggering.status.queryOptions(refOf(queue), live));
  const arm = useAction(trpc.triggering.arm.mutationOptions(), { success: ({ summary }) => summary });
  const armAgain = (
    <Button changes size="sm" pending={arm.pending} onClick={() => arm.run(refOf(queue))}>
      Arm again
    </Button>
  );
  return (
    <Card title="Why did it not fire?" description="It fires when all of these hold.">
      <QueryBoundary query={query}>
        {({ summary, conditions, lastFired, initiationQueue, monitors }) => (
          <>
            <Callout action={conditions.some(({ name, met }) => name === "armed" && !met) && armAgain}>
              <Sentence>{summary}</Sentence>
            </Callout>
            <ul className="divide-y">
              {conditions.map(({ name, met, detail }) => (
                <li key={name} className="flex items-start justify-between gap-3 py-2 first:pt-0">
                  <div className="wrap-anywhere min-w-0">
                    <p className="font-medium">{conditionNames[name]}</p>
                    <p className="text-muted">
                      <Sentence>{detail}</Sentence>
                    </p>
                  </div>
                  <StateBadge tone={met ? "success" : "warning"}>{met ? "Yes" : "No"}</StateBadge>
                </li>
              ))}
            </ul>
            <DescriptionList
              items={{
                "Last fired": lastFired ? (
                  <>
                    <RelativeTime at={lastFired.at} /> · <MessageLink id={lastFired.messageId}>timeline</MessageLink>
                  </>
                ) : (
                  "Never"
                ),
                "Initiation queue": <NameLink kind="queue" name={initiationQueue} manager={queue.manager} />,
                Monitors: monitors.map(({ host }) => host).join(", ") || undefined,
              }}
            />
          </>
        )}
      </QueryBoundary>
    </Card>
  );
}

import type { ReactNode } from "react";
import { formatInZone } from "../../common/format-in-zone.ts";
import { AddressLink } from "../managers/address-link.tsx";
import { MessageLink } from "../messages/links.tsx";
import { Card, Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { NextTimes } from "./next-times.tsx";
import type { Schedule } from "./schedule-values.ts";

type Run = Schedule["runs"][number];

function noteOn({ by, skipped, messageId }: Run): string {
  if (by !== null) return `Run by ${by}.`;
  const dropped = messageId ? "" : "The schedule was disabled or given other times before it could be put. ";
  return dropped + (skipped > 0 ? `Skipped ${pluralise(skipped, "earlier time")}.` : "");
}

export function ScheduleRuns({ schedule }: { schedule: Schedule }): ReactNode {
  const { cron, words, timeZone, enabled, runs } = schedule;
  const columns: Column<Run>[] = [
    { header: "For", className: "whitespace-normal", cell: ({ time }) => formatInZone(time, timeZone) },
    {
      header: "Message",
      className: "max-sm:max-w-24",
      cell: ({ messageId }) => (messageId ? <MessageLink id={messageId} /> : "None"),
    },
    { header: "Note", className: "wrap-anywhere min-w-28 whitespace-normal text-muted", cell: noteOn },
    { header: "Recorded", align: "right", hideBelow: "md", cell: ({ at }) => <RelativeTime at={at} /> },
  ];
  const about = {
    When: words,
    "Cron expression": <code className="font-mono">{cron}</code>,
    "Time zone": timeZone,
    "Puts to": <AddressLink {...schedule} />,
  };
  return (
    <div className="space-y-6">
      <div className="grid gap-4 md:grid-cols-2">
        <Card title="Schedule">
          <DescriptionList items={about} />
        </Card>
        <Card title="Next times">
          {enabled ? <NextTimes {...schedule} /> : <p className="text-muted">None, while it is disabled.</p>}
        </Card>
      </div>
      <Section title="Recent runs">
        {runs.length === 0 ? (
          <p className="text-muted">It has not run yet.</p>
        ) : (
          <DataTable label="Recent runs" columns={columns} rows={runs} rowKey={(run) => run.messageId ?? run.time} />
        )}
      </Section>
    </div>
  );
}

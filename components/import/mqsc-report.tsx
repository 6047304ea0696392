"use client";

import type { ReactNode } from "react";
import type { Outputs } from "../api/trpc.ts";
import { Callout } from "../ui/callout.tsx";
import { Card, Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { StateBadge, Tag } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";
import { useShownInParts } from "./use-shown-in-parts.ts";

type Report = Outputs["mqsc"]["run"];
type Result = Report["results"][number] & { key: string };

const OUTCOMES: Record<Result["outcome"], [Tone, string]> = {
  created: ["success", "Created"],
  changed: ["accent", "Changed"],
  unchanged: ["neutral", "Unchanged"],
  deleted: ["warning", "Deleted"],
  done: ["success", "Done"],
  failed: ["danger", "Failed"],
};

function describe({ line, command, message, objects = [], changes = [] }: Result): ReactNode {
  const shown = objects.map((object) => Object.entries(object).map(([keyword, value]) => `${keyword}(${value})`));
  return (
    <div className="wrap-anywhere space-y-0.5 py-1">
      <p>
        <span className="mr-2 text-muted tabular-nums">Line {line}</span>
        <span className="font-mono text-xs">{command}</span>
      </p>
      {message && <p>{message}</p>}
      {changes.map(({ setting, before, after }) => (
        <p key={setting} className="font-mono text-xs">
          {setting}: <del className="text-muted">{before || "blank"}</del> {after || "blank"}
        </p>
      ))}
      {shown.length > 0 && (
        <pre className="whitespace-pre-wrap text-muted text-xs">{shown.map((words) => words.join(" ")).join("\n")}</pre>
      )}
    </div>
  );
}

const columns: Column<Result>[] = [
  { header: "Command", cell: describe, className: "w-full whitespace-normal" },
  {
    header: "Result",
    cell: ({ outcome }) => <StateBadge tone={OUTCOMES[outcome][0]}>{OUTCOMES[outcome][1]}</StateBadge>,
  },
];

function Skipped({ title, counts }: { title: string; counts: Report["skippedCommands"] }): ReactNode {
  if (counts.length === 0) return null;
  return (
    <Card title={title} description="Valid in MQSC, with no meaning here.">
      <ul className="flex flex-wrap gap-1.5">
        {counts.map(({ kind, count }) => (
          <li key={kind}>
            <Tag>{`${kind} × ${formatCount(count)}`}</Tag>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function MqscReport({ report, action }: { report: Report; action: ReactNode }): ReactNode {
  const { dryRun, manager, succeeded, failed, skipped, notReady } = report;
  const failuresFirst = report.results
    .map((result, index) => ({ ...result, key: String(index) }))
    .sort((a, b) => Number(b.outcome === "failed") - Number(a.outcome === "failed"));
  const results = useShownInParts(failuresFirst);
  return (
    <>
      <div role="status">
        <Callout
          tone={failed > 0 ? "warning" : dryRun ? "accent" : "success"}
          title={dryRun ? "Dry run: nothing was changed" : `The script ran on ${manager}`}
          action={action}
        >
          {pluralise(succeeded, "command")} succeeded, {formatCount(failed)} failed, {formatCount(skipped)} skipped.
          {report.discarded > 0 &&
            ` It ${dryRun ? "discards" : "discarded"} ${pluralise(report.discarded, "message")}.`}
          {report.managerCreated && ` The manager ${manager} is new.`}
        </Callout>
      </div>
      {notReady.length > 0 && (
        <Card title="Not ready" description="What to see to before messages flow as the script intends.">
          <ul className="wrap-anywhere list-disc space-y-1 pl-4">
            {notReady.map(({ message }) => (
              <li key={message}>{message}</li>
            ))}
          </ul>
        </Card>
      )}
      <Section title="Commands" description={failed > 0 ? "Those that failed come first." : undefined}>
        <DataTable label="Commands" columns={columns} rowKey={({ key }) => key} {...results} />
      </Section>
      <Skipped title="Skipped commands" counts={report.skippedCommands} />
      <Skipped title="Skipped attributes" counts={report.skippedAttributes} />
    </>
  );
}

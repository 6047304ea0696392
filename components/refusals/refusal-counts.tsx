import type { ReactNode } from "react";
import { paths } from "../shell/paths.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { formatCount } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import type { RefusalSummary } from "./refusal-data.ts";

type Counted = RefusalSummary["objects"][number];
type Row = Omit<Counted, "tallies"> & Counted["tallies"][number];

const columns: Column<Row>[] = [
  {
    header: "To",
    className: "sm:max-w-48!",
    cell: ({ kind, name }) => (kind === "source" ? `Source ${name}` : name),
  },
  { header: "Latest cause", hideBelow: "md", className: "w-full max-w-0!", cell: ({ cause }) => cause },
  { header: "7 days", align: "right", cell: ({ count }) => formatCount(count) },
  { header: "Latest", align: "right", hideBelow: "sm", cell: ({ lastAt }) => <RelativeTime at={lastAt} /> },
  {
    header: "Since then",
    cell: ({ acceptedSince }) => (
      <StateBadge tone={acceptedSince ? "neutral" : "warning"}>
        {acceptedSince ? "Some accepted" : "None accepted"}
      </StateBadge>
    ),
  },
];

/** A row for each object and code, of the `most` that were refused last. */
export function RefusalCounts({ objects, most }: { objects: Counted[]; most: number }): ReactNode {
  const rows = objects
    .flatMap(({ tallies, ...object }) => tallies.map((tally) => ({ ...object, ...tally })))
    .sort((a, b) => b.lastAt.localeCompare(a.lastAt));
  if (rows.length === 0) return null;
  return (
    <div className="space-y-2">
      <DataTable
        label="Counts of refused requests"
        columns={columns}
        rows={rows.slice(0, most)}
        rowKey={({ kind, name, manager, code }) => `${kind} ${name}@${manager} ${code}`}
        rowHref={({ kind, name, manager }) => paths[kind](name, { manager, tab: "refusals" })}
      />
      {rows.length > most && <p className="text-muted text-xs">Only the {most} most recent counts are shown.</p>}
    </div>
  );
}

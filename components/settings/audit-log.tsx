"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { loadedTenant, withQuery } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { DropdownMenu, MenuItem } from "../ui/dropdown-menu.tsx";
import { formatExactTime } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { SearchInput } from "../ui/search-input.tsx";

type Entry = Outputs["accounts"]["audit"]["entries"][number];

/** Tokens can share a name, and even a maker, so the end of the id is shown too. */
function actorOf({ actor: { type, id, name, createdBy } }: Entry): ReactNode {
  if (type !== "token") return name;
  return (
    <>
      {name}{" "}
      <span className="text-muted text-xs">
        {id.slice(0, 4)}…{id.slice(-6)}
        {createdBy && `, made by ${createdBy}`}
      </span>
    </>
  );
}

const columns: Column<Entry>[] = [
  { header: "Action", cell: ({ action }) => action },
  { header: "Subject", cell: ({ subject }) => subject },
  { header: "By", hideBelow: "sm", cell: actorOf },
  { header: "When", cell: ({ at }) => <RelativeTime at={at} /> },
];

function changedFields({ before, after }: Entry): string | undefined {
  if (!before || !after) return undefined;
  const [was, is] = [before, after] as [Record<string, unknown>, Record<string, unknown>];
  const fields = Object.keys({ ...was, ...is });
  return fields.filter((field) => JSON.stringify(was[field]) !== JSON.stringify(is[field])).join(", ") || undefined;
}

function Details({ entry }: { entry: Entry }): ReactNode {
  const { subject, actor, at, before, after } = entry;
  const token = actor.type === "token" && { "Token id": actor.id, "Token made by": actor.createdBy };
  const by = { By: `${actor.name} (${actor.type})`, ...token };
  return (
    <div className="flex flex-col gap-4">
      <DescriptionList items={{ Subject: subject, ...by, When: formatExactTime(at), Changed: changedFields(entry) }} />
      {Object.entries({ Before: before, After: after })
        .filter(([, settings]) => settings)
        .map(([label, settings]) => (
          <div key={label} className="space-y-1">
            <h3 className="font-medium">{label}</h3>
            <CodeBlock label={label} code={JSON.stringify(settings, null, 2)} />
          </div>
        ))}
    </div>
  );
}

export function AuditLog(): ReactNode {
  const [{ search, entry }, setUrl] = useUrlState({ search: "", entry: "" });
  const query = useInfiniteQuery(useTRPC().accounts.audit.infiniteQueryOptions({ search }, livePages));
  const entries = query.data?.pages.flatMap((page) => page.entries) ?? [];
  const selected = entries.find(({ id }) => id === entry);
  const download = (format: string): void =>
    location.assign(withQuery("/v1/audit/export", { tenant: loadedTenant, format, search }));
  const exports = (
    <DropdownMenu trigger={<Button icon={Download}>Export</Button>}>
      <MenuItem onSelect={() => download("csv")}>CSV</MenuItem>
      <MenuItem onSelect={() => download("jsonl")}>JSON Lines</MenuItem>
    </DropdownMenu>
  );
  return (
    <Section title="Audit log" description="Who changed what, newest first." actions={exports}>
      <SearchInput
        label="Filter by action, subject or actor"
        value={search}
        onChange={(text) => setUrl({ search: text })}
      />
      <QueryBoundary query={query}>
        {() => (
          <DataTable
            label="Audit entries"
            columns={columns}
            rows={entries}
            paging={query}
            rowKey={({ id }) => id}
            activeKey={entry}
            onRowOpen={({ id }) => setUrl({ entry: id })}
          />
        )}
      </QueryBoundary>
      <Sheet title={selected?.action ?? ""} open={selected !== undefined} onOpenChange={() => setUrl({ entry: "" })}>
        {selected && <Details entry={selected} />}
      </Sheet>
    </Section>
  );
}

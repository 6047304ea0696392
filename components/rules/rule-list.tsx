"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { ListChecks, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { NameLinks } from "../ui/name-links.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { RuleEditor } from "./rule-editor.tsx";
import { ActionSummary, ConditionSummary } from "./rule-summary.tsx";
import type { Rule } from "./rule-values.ts";

const columns: Column<Rule>[] = [
  { header: "Name", className: "sm:max-w-48", cell: ({ name }) => name },
  {
    header: "Conditions",
    hideBelow: "md",
    className: "w-1/3 sm:max-w-0",
    cell: ({ conditions }) => <ConditionSummary conditions={conditions} />,
  },
  {
    header: "Action",
    hideBelow: "sm",
    className: "sm:max-w-48",
    cell: ({ action }) => <ActionSummary action={action} />,
  },
  {
    header: "Triggers",
    hideBelow: "sm",
    className: "sm:max-w-36",
    cell: ({ triggers }) =>
      triggers.length > 0 ? (
        <NameLinks to={triggers.map((trigger) => ({ kind: "trigger", ...trigger }))} />
      ) : (
        <span className="text-muted">Not attached</span>
      ),
  },
  { header: "Version", align: "right", hideBelow: "xl", cell: ({ version }) => version },
  { header: "Changed", align: "right", hideBelow: "xl", cell: ({ updatedAt }) => <RelativeTime at={updatedAt} /> },
];

const example = { conditions: ["json.total > 100"], action: { type: "forward", queues: ["audit"] } };

export function RuleList(): ReactNode {
  const router = useRouter();
  const [{ search, new: creating }, setUrl] = useUrlState({ search: "", new: "" });
  const query = useInfiniteQuery(useTRPC().rules.list.infiniteQueryOptions({ search }, livePages));
  const withStatus = useStatusColumn({ kind: "rule", search }, query);
  if (creating) {
    return (
      <>
        <PageHeader title="New rule" breadcrumb={[{ label: "Rules", href: paths.rules }]} />
        <RuleEditor onSaved={({ name }) => router.replace(paths.rule(name))} onCancel={() => setUrl({ new: "" })} />
      </>
    );
  }
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" }, "push")}>
      New rule
    </Button>
  );
  const none = (
    <EmptyState
      icon={ListChecks}
      title="No rules yet"
      action={create}
      curl={{ method: "PUT", path: "/v1/rules/large-orders", body: example }}
    >
      A rule has conditions and one action: call a webhook, forward the message or run a program.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Rules" actions={create} />
      <SearchInput label="Filter by name" value={search} onChange={(search) => setUrl({ search })} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Rules"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ rules }) => rules)}
            paging={query}
            rowKey={({ name }) => name}
            rowHref={({ name }) => paths.rule(name)}
            empty={search ? undefined : none}
          />
        )}
      </QueryBoundary>
    </>
  );
}

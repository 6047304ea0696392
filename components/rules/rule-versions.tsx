"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { livePages } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { type Change, changesBetween } from "./rule-changes.ts";
import type { Rule } from "./rule-values.ts";

type Version = Outputs["rules"]["versions"]["versions"][number];

function Changes({ changes }: { changes: Change[] }): ReactNode {
  if (changes.length === 0) return <p className="text-muted">No setting differs.</p>;
  const items = changes.map(({ setting, removed, added }) => [
    setting,
    <div
      key={setting}
      className="overflow-clip whitespace-pre-wrap rounded-md font-mono text-xs leading-6 *:block *:px-2 *:no-underline"
    >
      {removed.length > 0 && (
        <del className="bg-danger-soft text-danger">{removed.map((line) => `− ${line}`).join("\n")}</del>
      )}
      {added.length > 0 && (
        <ins className="bg-success-soft text-success">{added.map((line) => `+ ${line}`).join("\n")}</ins>
      )}
    </div>,
  ]);
  return <DescriptionList items={Object.fromEntries(items)} />;
}

export function RuleVersions({ rule }: { rule: Rule }): ReactNode {
  const trpc = useTRPC();
  const { name } = rule;
  const query = useInfiniteQuery(trpc.rules.versions.infiniteQueryOptions({ name }, livePages));
  const [restoring, setRestoring] = useState<Version | null>(null);
  const rollback = useAction(trpc.rules.rollback.mutationOptions(), {
    success: ({ version }) => `Rolled back, as version ${version}`,
  });

  function card(version: Version, index: number, all: Version[]): ReactNode {
    const before = all[index + 1];
    // The last one loaded is there only to be compared with.
    if (!before && query.hasNextPage) return null;
    const restore = (
      <Button changes size="sm" icon={Undo2} onClick={() => setRestoring(version)}>
        Roll back to {version.version}
      </Button>
    );
    return (
      <Card
        key={version.version}
        title={`Version ${version.version}`}
        description={
          <>
            {version.author}, <RelativeTime at={version.createdAt} />
          </>
        }
        actions={index === 0 ? <StateBadge tone="success">In use</StateBadge> : restore}
      >
        <Changes changes={changesBetween(before, version)} />
      </Card>
    );
  }

  return (
    <div className="flex max-w-4xl flex-col gap-4">
      <QueryBoundary query={query}>{({ pages }) => pages.flatMap(({ versions }) => versions).map(card)}</QueryBoundary>
      {query.hasNextPage && (
        <Button
          size="sm"
          className="self-center"
          pending={query.isFetchingNextPage}
          onClick={() => query.fetchNextPage()}
        >
          Load more
        </Button>
      )}
      {restoring && (
        <ConfirmDialog
          open
          destructive={false}
          onOpenChange={() => setRestoring(null)}
          title={`Roll back to version ${restoring.version}?`}
          description={`It is saved as a new version, and applies at once in ${pluralise(rule.triggers.length, "trigger")}.`}
          verb="Roll back"
          onConfirm={() => rollback.submit({ name, version: restoring.version })}
        >
          <Changes changes={changesBetween(rule, restoring)} />
        </ConfirmDialog>
      )}
    </div>
  );
}

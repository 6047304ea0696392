"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { fieldChanges } from "../../common/field-changes.ts";
import { livePages } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { CardPages } from "../changes/card-pages.tsx";
import { Differences } from "../changes/differences.tsx";
import { useBacklogWarning } from "../triggers/use-backlog-warning.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Rule, RuleSettings } from "./rule-values.ts";

type Version = Outputs["rules"]["versions"]["versions"][number];

function Changes({ from, to }: { from?: RuleSettings; to: RuleSettings }): ReactNode {
  const settingsOf = ({ description, conditions, action, stop }: RuleSettings): object => ({
    description,
    conditions,
    action,
    stop,
  });
  return <Differences kind="rule" fields={fieldChanges(from ? settingsOf(from) : { stop: false }, settingsOf(to))} />;
}

export function RuleVersions({ rule }: { rule: Rule }): ReactNode {
  const trpc = useTRPC();
  const { name } = rule;
  const query = useInfiniteQuery(trpc.rules.versions.infiniteQueryOptions({ name }, livePages));
  // `from` is the rule as it was when the dialog opened, so the roll-back undoes no more than the dialog shows.
  const [restoring, setRestoring] = useState<{ from: Rule; to: Version } | null>(null);
  const rollback = useAction(trpc.rules.rollback.mutationOptions(), {
    success: ({ version }) =>
      version === restoring?.from.version ? "The rule was like that already" : `Rolled back, as version ${version}`,
  });

  const backlog = useBacklogWarning();

  async function rollBack(from: Rule, { version, conditions, action, stop }: Version): Promise<void> {
    await backlog.confirm({ rule: { name, conditions, action, stop } }, "Roll back", (preview) =>
      rollback.submit({ name, version, ifMatch: from.etag, preview }),
    );
  }

  function card(version: Version, index: number, all: Version[]): ReactNode {
    const before = all[index + 1];
    // The last one loaded is there only to be compared with.
    if (!before && query.hasNextPage) return null;
    const restore = (
      <Button changes size="sm" icon={Undo2} onClick={() => setRestoring({ from: rule, to: version })}>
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
        <Changes from={before} to={version} />
      </Card>
    );
  }

  return (
    <CardPages query={query} cards={(pages) => pages.flatMap(({ versions }) => versions).map(card)}>
      {restoring && (
        <ConfirmDialog
          open
          destructive={false}
          onOpenChange={() => setRestoring(null)}
          title={`Roll back to version ${restoring.to.version}?`}
          description={`It is saved as a new version, and applies at once in ${pluralise(rule.triggers.length, "trigger")}.`}
          verb="Roll back"
          onConfirm={() => rollBack(restoring.from, restoring.to)}
        >
          <Changes from={restoring.from} to={restoring.to} />
        </ConfirmDialog>
      )}
      {backlog.dialog}
    </CardPages>
  );
}

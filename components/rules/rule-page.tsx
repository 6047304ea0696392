"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { paths } from "../shell/paths.ts";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { NameLinks } from "../ui/name-links.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { RuleEditor } from "./rule-editor.tsx";
import type { Rule } from "./rule-values.ts";
import { RuleVersions } from "./rule-versions.tsx";

function Attachments({ rule: { triggers } }: { rule: Rule }): ReactNode {
  if (triggers.length === 0) return "Not attached to a trigger, so it sees no messages.";
  return (
    <>
      Attached to <NameLinks to={triggers.map((trigger) => ({ kind: "trigger", ...trigger }))} />
    </>
  );
}

export function RulePage({ name }: { name: string }): ReactNode {
  const trpc = useTRPC();
  const router = useRouter();
  const query = useQuery(trpc.rules.get.queryOptions({ name }, live));
  const { data: rule } = query;
  const { data: trigger } = useQuery(trpc.triggers.get.queryOptions(rule?.triggers[0] ?? skipToken));
  const watched = trigger?.watches;
  const remove = useAction(trpc.rules.delete.mutationOptions(), {
    success: "Rule deleted",
    onSuccess: () => router.push(paths.rules),
  });
  return (
    <>
      <PageHeader
        title={name}
        subject={rule && { kind: "rule", name }}
        breadcrumb={[{ label: "Rules", href: paths.rules }]}
        badges={rule && <Tag>Version {rule.version}</Tag>}
        description={rule && <Attachments rule={rule} />}
        actions={
          rule && (
            <DeleteMenu
              noun="rule"
              name={name}
              consequence="Only a rule that no trigger uses can be deleted."
              onDelete={() => remove.submit({ name, ifMatch: rule.etag })}
            />
          )
        }
      />
      <QueryBoundary query={query}>
        {(rule) => (
          <Tabs
            key={name}
            label="Rule"
            tabs={[
              { value: "definition", label: "Definition", content: <RuleEditor rule={rule} watched={watched} /> },
              { value: "versions", label: "Versions", count: rule.version, content: <RuleVersions rule={rule} /> },
              changesTab("rule", rule),
            ]}
          />
        )}
      </QueryBoundary>
    </>
  );
}

"use client";

import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { NameLink } from "../messages/links.tsx";
import { ActionSummary, ConditionSummary } from "../rules/rule-summary.tsx";
import { Tag } from "../ui/state-badge.tsx";

interface AttachedRuleProps {
  name: string;
  position: number;
  /** Buttons that edit the list. With them the name is no link, since following it would lose the edits. */
  children?: ReactNode;
}

export function AttachedRule({ name, position, children }: AttachedRuleProps): ReactNode {
  const { data: rule, isPending } = useQuery(useTRPC().rules.get.queryOptions({ name }));
  return (
    <li aria-busy={isPending || undefined} className="flex items-center gap-3 px-4 py-2.5">
      <span className="grid size-6 shrink-0 place-items-center rounded-full bg-subtle font-medium text-muted text-xs tabular-nums">
        {position}
      </span>
      <div className="wrap-anywhere min-w-0 flex-1 space-y-0.5">
        <p className="space-x-2 font-medium">
          <span>{children ? name : <NameLink kind="rule" name={name} />}</span>
          {rule?.stop && <Tag>Skips later rules</Tag>}
        </p>
        {rule && (
          <p>
            <ConditionSummary conditions={rule.conditions} /> <ArrowRight className="mx-1 inline size-3 text-muted" />{" "}
            <ActionSummary action={rule.action} />
          </p>
        )}
      </div>
      {children && <div className="flex">{children}</div>}
    </li>
  );
}

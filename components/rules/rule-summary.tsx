import type { ReactNode } from "react";
import { formOf } from "./actions/action-forms.ts";
import type { Rule } from "./rule-values.ts";

export function ActionSummary({ action }: Pick<Rule, "action">): ReactNode {
  const { icon: Icon, summary } = formOf(action.type);
  const [lead, target] = summary(action);
  return (
    <span>
      <Icon className="mr-1.5 inline size-3.5 align-[-2px] text-muted" />
      <span className="text-muted max-sm:sr-only">{lead} </span>
      {target}
    </span>
  );
}

export function ConditionSummary({ conditions }: Pick<Rule, "conditions">): ReactNode {
  if (conditions.length === 0) return <span className="text-muted">Every message</span>;
  return conditions.map((source, index) => (
    <span key={index}>
      {index > 0 && <span className="mx-1 text-muted"> and </span>}
      <code className="text-xs">{source}</code>
    </span>
  ));
}

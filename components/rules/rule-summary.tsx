import { Forward, SquareTerminal, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import type { Choice } from "../ui/choice-cards.tsx";
import type { Rule } from "./rule-values.ts";

export const actionTypes: Record<Rule["action"]["type"], Choice> = {
  webhook: { label: "Webhook", icon: Webhook, purpose: "Calls an endpoint, signed and retried." },
  forward: { label: "Forward", icon: Forward, purpose: "Puts it on other queues, local or remote." },
  command: { label: "Command", icon: SquareTerminal, purpose: "Runs a program on your own machine." },
};

export function ActionSummary({ action }: Pick<Rule, "action">): ReactNode {
  const { icon: Icon, label } = actionTypes[action.type];
  const target =
    action.type === "forward" ? action.queues.join(", ") : action.type === "webhook" ? action.endpoint : action.program;
  return (
    <span>
      <Icon className="mr-1.5 inline size-3.5 align-[-2px] text-muted" />
      <span className="text-muted max-sm:sr-only">{action.type === "command" ? label : `${label} to`} </span>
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

import type { ReactNode } from "react";
import { reasonLabel } from "../dead-letters/reasons.ts";
import { Sentence } from "../messages/sentence.tsx";

const names: Record<string, string> = {
  label: "Label",
  correlationId: "Correlation id",
  group: "Group",
  from: "From",
  to: "Before",
  filter: "Condition",
  reason: "Reason",
  origin: "Origin",
  subscription: "Subscription",
  customer: "Customer",
  state: "State",
  cause: "Only",
  target: "To",
  text: "Text",
};

function shown(key: string, value: string): ReactNode {
  if (key === "from" || key === "to") return <Sentence>{value}</Sentence>;
  if (key === "cause") return "one cause";
  return key === "reason" ? reasonLabel(value) : value;
}

/** Which messages a job takes. */
export function CriteriaTags({ criteria }: { criteria: Record<string, string | undefined> }): ReactNode {
  const given = Object.entries(criteria).flatMap(([key, value]) => (value ? { key, value } : []));
  if (given.length === 0) return null;
  return (
    <ul className="flex flex-wrap gap-1.5 text-xs">
      {given.map(({ key, value }) => (
        <li key={key} className="wrap-anywhere rounded-md bg-subtle px-1.5 py-0.5">
          <span className="text-muted">{names[key] ?? key}</span> {shown(key, value)}
        </li>
      ))}
    </ul>
  );
}

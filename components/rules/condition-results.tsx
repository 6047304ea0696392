import type { ReactNode } from "react";
import type { Outputs } from "../api/trpc.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";

type Explained = Outputs["rules"]["dryRun"]["results"][number]["conditions"][number];

const results: Record<Explained["result"], [Tone, string]> = {
  true: ["success", "True"],
  false: ["warning", "False"],
  absent: ["warning", "Absent"],
  error: ["danger", "Error"],
  notReached: ["neutral", "Not reached"],
};

/** Each condition with its result and the values that it saw. */
export function ConditionResults({ conditions }: { conditions: Explained[] }): ReactNode {
  return conditions.map(({ source, result, detail, values }, index) => (
    <div key={index} className="wrap-anywhere divide-y overflow-clip rounded-lg border text-xs">
      <div className="flex items-start justify-between gap-3 bg-canvas px-3 py-2">
        <code className="min-w-0 leading-5">{source}</code>
        <StateBadge tone={results[result][0]}>{results[result][1]}</StateBadge>
      </div>
      {values.map(({ expression, value }) => (
        <p key={expression} className="px-3 py-1.5 font-mono">
          <span className="text-muted">{expression} was</span> <span className="font-medium">{value}</span>
        </p>
      ))}
      {detail && <p className="px-3 py-1.5">{detail}</p>}
    </div>
  ));
}
